// Held-out answers as text. Today's code holds them all, so age cannot keep them from the rows of synthesised tasks.
import { batchesOf } from '../../../config/batches.ts';
import { decodeText } from '../../../config/text-file.ts';
import type { HeldOutTask } from '../../../store/tables/datasets/tasks.ts';
import { isCode } from '../../../workspace/file-kinds.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { presentAmong } from '../../../workspace/git/presence.ts';
import type { Repository } from '../../../workspace/git/repository.ts';
import { listFiles, readObjects } from '../../../workspace/git/trees.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { belongsToTests } from '../../../workspace/test-files.ts';
import type { Turn } from '../examples/turns.ts';
import { changedBlobs, type FilePatch, readPatches } from '../git/diffs.ts';

/** Less, such as `return total;`, stands in many places and gives nothing away. */
const TELLING_LENGTH = { line: 24, pair: 18 };
const AT_ONCE = 200;
const GAP = '…';
/** What listings, search results, diffs and test runners put before a line of code. */
const MARGIN = /^(?:(?:[^\s:]+[:-](?=\d+[:-]))?\s*\d+[:\t|-])?[+>-]?/;
const IMPORT = /^\s*(import|from \S+ import|use|package) /;

export interface Answers {
  /** The numbers of those of `lines` that show an answer, from 0. */
  among(lines: string[]): Set<number>;
}

export function isOfAnswer({ path }: { path: string }): boolean {
  return isCode(path) && !belongsToTests(path);
}

/** A line as it is compared: empty if it says nothing. */
function gistOf(line: string): string {
  return /[\p{L}\d]/u.test(line) && !IMPORT.test(line) ? line.replace(/\s+/g, '') : '';
}

/** Each line, and each line with the one before it. A short line tells much where it stands. */
function* phrasesIn(lines: string[]): Iterable<{ phrase: string; at: number[] }> {
  let before: { gist: string; at: number } | undefined;
  for (const [at, line] of lines.entries()) {
    const gist = gistOf(line);
    if (!gist) continue;
    yield { phrase: gist, at: [at] };
    if (before) yield { phrase: `${before.gist}\n${gist}`, at: [before.at, at] };
    before = { gist, at };
  }
}

function countPhrases(texts: string[][]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const lines of texts) {
    for (const { phrase } of phrasesIn(lines)) counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
  }
  return counts;
}

/** The hunks of a patch, before it or after. */
function sideOf({ readable }: FilePatch, sign: '-' | '+'): string[][] {
  const [, ...hunks] = readable.split(/\n@@ .*/);
  const isOnSide = (line: string) => line.startsWith(' ') || line.startsWith(sign);
  return hunks.map((hunk) => hunk.split('\n').flatMap((line) => (isOnSide(line) ? line.slice(1) : [])));
}

/** An answer is the phrases that its solution brings, and that its base has nowhere for the Coder to see. */
export async function readAnswers({ git, archive }: Repository, tasks: HeldOutTask[]): Promise<Answers | undefined> {
  const solved = tasks.flatMap(({ source, base, solution }) => (solution ? { source, from: base, to: solution } : []));
  await archive?.provide(solved.map(({ to }) => to));
  const synthesised = solved.filter(({ source }) => source === 'synth');
  const phrases = await phrasesOf(git, synthesised);
  // These tasks share their code, so one reading of it finds the lines that several files have alike.
  const [tree] = await presentAmong(
    git,
    synthesised.slice(-1).map(({ to }) => to),
  );
  for (const phrase of tree ? await inSeveralFiles(git, tree, phrases) : []) phrases.delete(phrase);
  const historic = solved.filter(({ source }) => source !== 'synth');
  for (const phrase of await phrasesOf(git, historic)) phrases.add(phrase);
  return phrases.size === 0 ? undefined : { among: (lines) => linesShowing(phrases, lines) };
}

/** Those that some change brings into a file that had none like them. */
async function phrasesOf(git: Git, ranges: Range[]): Promise<Set<string>> {
  const phrases = new Set<string>();
  for (const batch of batchesOf(ranges, AT_ONCE)) {
    const changed = await changedBlobs(git, batch);
    const solved = [...changed.values()].flat().flatMap((file) => (isOfAnswer(file) && file.after) || []);
    const inBlob = await countInBlobs(git, solved);

    for (const [key, patches] of await readPatches(git, [...changed.keys()])) {
      const known = countPhrases(patches.flatMap((patch) => sideOf(patch, '-')));
      for (const patch of patches.filter(isOfAnswer)) {
        const inFile = inBlob.get(changed.get(key)?.find(({ path }) => path === patch.path)?.after ?? '');
        for (const [phrase, count] of countPhrases(sideOf(patch, '+'))) {
          if (!known.has(phrase) && (inFile?.get(phrase) ?? 0) <= count) phrases.add(phrase);
        }
      }
    }
  }
  return phrases;
}

async function inSeveralFiles(git: Git, tree: string, phrases: Set<string>): Promise<string[]> {
  const files = (await listFiles(git, tree)).filter((file) => isOfAnswer(file) && languageOf(file.path));
  const holders = new Map<string, number>();
  for (const batch of batchesOf(files, AT_ONCE)) {
    const blobs = batch.map(({ blob }) => blob);
    for (const counts of (await countInBlobs(git, blobs)).values()) {
      for (const phrase of counts.keys()) if (phrases.has(phrase)) holders.set(phrase, (holders.get(phrase) ?? 0) + 1);
    }
  }
  return [...holders].flatMap(([phrase, count]) => (count > 1 ? phrase : []));
}

async function countInBlobs(git: Git, blobs: string[]): Promise<Map<string, Map<string, number>>> {
  const contents = await readObjects(git, [...new Set(blobs)]);
  return new Map([...contents].map(([blob, bytes]) => [blob, countPhrases([decodeText(bytes).split('\n')])]));
}

/** Code may itself begin like a margin, with a sign or a number, so the lines are read both ways. */
function linesShowing(phrases: Set<string>, lines: string[]): Set<number> {
  const bare = lines.map((line) => line.replace(MARGIN, ''));
  const readings = bare.some((line, at) => line !== lines[at]) ? [lines, bare] : [lines];
  return new Set(readings.flatMap((reading) => [...linesWith(phrases, reading)]));
}

function linesWith(phrases: Set<string>, lines: string[]): Set<number> {
  const shown = new Set<number>();
  for (const { phrase, at } of phrasesIn(lines)) {
    if (phrase.length < TELLING_LENGTH[at.length === 1 ? 'line' : 'pair'] || !phrases.has(phrase)) continue;
    // Of two lines, the one that was there before may stay.
    const added = at.filter((number) => phrases.has(gistOf(lines[number] ?? '')));
    for (const number of added.length > 0 ? added : at) shown.add(number);
  }
  return shown;
}

/** Whether a task's own solution adds some of an answer, as when a synthesised task undoes a held-out commit. */
export function sharesAnswer(solution: FilePatch[], answers: Answers): boolean {
  const shownOn = (sign: '-' | '+') =>
    solution
      .flatMap((patch) => sideOf(patch, sign))
      .flatMap((lines) => [...answers.among(lines)].map((at) => lines[at]));
  const before = new Set(shownOn('-'));
  return shownOn('+').some((line) => !before.has(line));
}

/** The turns with a gap for each line that the model was shown. Undefined if the model wrote one, which cannot be mended. */
export function concealed(turns: Turn[], answers: Answers): Turn[] | undefined {
  const written = turns.flatMap((turn) =>
    turn.role === 'assistant' ? [turn.content, ...turn.calls.flatMap((call) => stringsIn(call.arguments))] : [],
  );
  if (written.some((text) => answers.among(text.split('\n')).size > 0)) return undefined;
  return turns.map((turn) => {
    if (turn.role === 'assistant') return turn;
    const lines = turn.content.split('\n');
    const shown = answers.among(lines);
    return { ...turn, content: lines.map((line, at) => (shown.has(at) ? GAP : line)).join('\n') };
  });
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
