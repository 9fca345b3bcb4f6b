// What Burnish itself costs around a model that answers at once: time, prompt, memory and storage.
// Usage: tsx bench/coder/overhead.ts [--repo DIR] [--opencode PROGRAM]
import path from 'node:path';
import { parseArgs } from 'node:util';
import { getEncoding } from 'js-tiktoken';
import builtIn from '../../agents/profiles/built-in.json' with { type: 'json' };
import { packageFile } from '../../config/package-file.ts';
import { median, printTable } from '../support.ts';
import { AT_ONCE, configure, startBurnish } from './burnish.ts';
import { runOpencode } from './opencode.ts';
import { type Play, scriptedModel } from './scripted-model.ts';
import { actionsIn, cloneOf, KINDS } from './workload.ts';

/** "At step 200" is the median of the twenty steps around it. */
const STEPS = 210;
const { values } = parseArgs({ options: { repo: { type: 'string' }, opencode: { type: 'string' } } });
const source = values.repo ?? packageFile();
const repo = cloneOf(source);
const actions = actionsIn(repo, STEPS);
const model = await scriptedModel();
const encoding = getEncoding('o200k_base');

function timesOf(name: string, { gaps }: Play): string[] {
  const byKind = KINDS.map((kind) => median(gaps.filter((_, i) => actions[i]?.kind === kind)));
  const slow = gaps.toSorted((a, b) => a - b)[Math.floor(gaps.length * 0.95)] ?? Number.NaN;
  return [name, ...[median(gaps), median(gaps.slice(-20)), slow, ...byKind].map((ms) => ms.toFixed(1))];
}

/** The whole first request with its tool schemas, less the rules and what was recalled. */
function openingTokens({ opening }: Play): number {
  const texts = (opening?.messages ?? []).map(({ content }) =>
    (content ?? '')
      .replace(/^## The repository's rules.*?(?=^## Files$)/ms, '')
      .replace(/^## (Files that|Similar past|Existing code|An example|Conventions).*(?=^## Request$)/ms, ''),
  );
  return encoding.encode([JSON.stringify(opening?.tools), ...texts].join('\n')).length;
}

async function oneAtATime() {
  configure(repo, model);
  const server = await startBurnish(repo, model);
  const openings: [string, number][] = [];
  for (const profile of Object.keys(builtIn)) {
    configure(repo, model, { profile });
    openings.push([`Burnish, profile ${profile}`, openingTokens(await server.run(actions.slice(0, 4)))]);
  }

  const stored: (string | number)[][] = [];
  const times: string[][] = [];
  configure(repo, model);
  for (const steps of [50, 100, 150, STEPS]) {
    const before = server.storedBytes();
    const play = await server.run(actions.slice(0, steps));
    const kilobytes = (server.storedBytes() - before) / 1024;
    stored.push([steps, kilobytes, (kilobytes / steps).toFixed(1)]);
    if (steps === STEPS) times.push(timesOf('Burnish, 128,000-token window', play));
  }
  configure(repo, model, { contextTokens: 1_000_000 });
  times.push(timesOf('Burnish, never compacted', await server.run(actions)));
  await server.stop();
  return { openings, stored, times };
}

/** From a cold index. No run gets its first reply until all have asked for one, so that they do overlap. */
async function peakWithAllAtOnce(): Promise<number> {
  configure(repo, model);
  const server = await startBurnish(repo, model);
  const waiting: (() => void)[] = [];
  const together = () =>
    new Promise<void>((resolve) => {
      if (waiting.push(resolve) === AT_ONCE) for (const release of waiting) release();
    });
  await Promise.all(Array.from({ length: AT_ONCE }, () => server.run(actions, together)));
  const peak = server.peakMegabytes();
  await server.stop();
  return peak;
}

const { openings, stored, times } = await oneAtATime();
const memory = [[`Burnish's server, ${AT_ONCE} runs at once`, (await peakWithAllAtOnce()).toFixed(0)]];
if (values.opencode) {
  const { play, megabytes, version } = await runOpencode(path.resolve(values.opencode), {
    repo: cloneOf(source),
    model,
    actions,
  });
  times.push(timesOf(`opencode ${version}`, play));
  openings.push([`opencode ${version}`, openingTokens(play)]);
  memory.push([`opencode ${version}, one run`, megabytes.toFixed(0)]);
}

printTable(['Milliseconds per step', 'Median', 'At step 200', '95th percentile', ...KINDS], times);
printTable(['Opening prompt', 'Tokens'], openings);
printTable([`Peak resident memory over ${STEPS} steps`, 'MB'], memory);
printTable(['Steps', 'KB stored', 'KB per step'], stored);
