// Which tests reach which code. Probes in a throw-away copy tell that in one run, with no coverage tool installed.
import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { NamedTest } from '../../../workspace/checks/rerun.ts';
import { entryAt } from '../../../workspace/paths.ts';
import { shellWord } from '../../../workspace/shell/word.ts';
import { insertion, spliced } from '../../../workspace/splice.ts';
import { isSample, isTestFile } from '../../../workspace/test-files.ts';
import { MANY, NODE_PRELOAD } from './dialects.ts';
import type { Block } from './outline.ts';
import type { Runner } from './runner.ts';
import type { Source, SourceFunction } from './sources.ts';

/** The code ran outside any test, as it does at an import, or under a runner that does not name its tests. */
export const UNKNOWN = '';

/** Each is `FILE::TEST`, `UNKNOWN` or `MANY`. */
export type Reachers = ReadonlySet<string>;

/** A block that is missing was not reached. */
export type Reach = Map<Block, Reachers>;

/** The source files with their probes. Each names its log by `LOG`, since only the machine that runs it knows the path. */
export type Probed = [path: string, text: string][];

/** What a probed run has shown. */
export interface Sightings {
  probedMs: number;
  reachers: string[];
  /** Each block's number, with the places of its reachers in that list. */
  blocks: [number, number[]][];
}

const LOG = JSON.stringify('\0the log of the probes');

/** Where no probe reports, as when the tests run in a browser, every block counts as reached by some test. */
export async function measureReach(
  sources: Source[],
  run: (probed: Probed) => Promise<Sightings>,
): Promise<{ reach: Reach; probedMs: number }> {
  const blocks = sources.flatMap(({ functions }) => functions.flatMap((one) => one.blocks));
  const numbers = new Map(blocks.map((block, number) => [block, number]));
  const seen = await run(sources.map((source, i) => [source.path, withProbes(source, `_burnish_reach_${i}`, numbers)]));

  const reach: Reach = new Map();
  for (const [number, places] of seen.blocks) {
    const block = blocks[number];
    if (block) reach.set(block, new Set(places.map((place) => seen.reachers[place] ?? UNKNOWN)));
  }
  const { probedMs } = seen;
  return { reach: reach.size > 0 ? reach : new Map(blocks.map((block) => [block, new Set([UNKNOWN])])), probedMs };
}

export async function runProbed(runner: Runner, probed: Probed): Promise<Sightings> {
  const { root } = runner;
  const [log, preload] = [path.join(root, '.burnish-reach'), path.join(root, '.burnish-reach.cjs')];
  const { durationMs: probedMs = 0 } = await runner.runOnFiles(async () => {
    await writeFile(preload, NODE_PRELOAD);
    for (const [file, text] of probed)
      await writeFile(path.join(root, file), text.split(LOG).join(JSON.stringify(log)));
    const option = shellWord(`--require ${JSON.stringify(preload)}`);
    return `export NODE_OPTIONS="$NODE_OPTIONS "${option} MOCHA_OPTIONS="$MOCHA_OPTIONS "${option};`;
  });

  const blocks = new Map<number, Set<number>>();
  const places = new Map<string, number>();
  for await (const line of entryAt(log)?.isFile() ? createInterface(createReadStream(log)) : []) {
    const tab = line.indexOf('\t');
    const [number, said] = [Number(line.slice(0, tab)), line.slice(tab + 1)];
    const place = places.get(said) ?? places.size;
    places.set(said, place);
    blocks.set(number, (blocks.get(number) ?? new Set<number>()).add(place));
  }
  return {
    probedMs,
    reachers: [...places.keys()].map((said) => reacherOf(said, root)),
    blocks: [...blocks].map(([number, own]) => [number, [...own]]),
  };
}

function withProbes({ text, dialect, top, functions }: Source, name: string, numbers: Map<Block, number>): string {
  const { head, tail } = dialect.reporter({ name, log: LOG });
  // Of two blocks that end at one place, the inner has to be closed first.
  const blocks = functions.flatMap((one) => one.blocks).reverse();
  const probes = blocks.flatMap((block) => block.probe(`${name}(${numbers.get(block)})`));
  return spliced(text, [insertion(top, head), ...probes]) + tail;
}

function reacherOf(said: string, root: string): string {
  if (said === MANY) return MANY;
  const test = said.slice(root.length + 1);
  const [file = ''] = test.split('::', 1);
  return said.startsWith(`${root}/`) && isTestFile(file) && !isSample(file) ? test : UNKNOWN;
}

/** Those of the innermost block around an offset, or of the function's entry. */
export function reachersAt(reach: Reach, { blocks }: SourceFunction, at?: number): Reachers | undefined {
  const block = at === undefined ? blocks[0] : blocks.findLast(({ start, end }) => start <= at && at < end);
  return block && reach.get(block);
}

/** Undefined unless all of them are known. */
export function testsAmong(reachers: Reachers): NamedTest[] | undefined {
  if (reachers.has(UNKNOWN) || reachers.has(MANY)) return undefined;
  return [...reachers].sort().map((name) => {
    const at = name.indexOf('::');
    return { file: name.slice(0, at), test: name.slice(at + 2) };
  });
}
