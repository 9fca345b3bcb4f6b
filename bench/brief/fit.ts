// Fits the weights of the ranking to the latest commits of some repositories, and writes them into the source.
// Two signals and the choice of wrong candidates depend on the weights, so run it twice after a large change.
// Usage: tsx bench/brief/fit.ts FOLDER... [--commits 200]; then npm run format
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { packageFile } from '../../config/package-file.ts';
import { helperSignals } from '../../memory/search/locate/helpers.ts';
import { weighFiles } from '../../memory/search/locate/locate.ts';
import { rank, type Signals } from '../../memory/search/locate/signals.ts';
import { openTree } from '../../memory/search/locate/tree.ts';
import { FILE_WEIGHTS, HELPER_WEIGHTS } from '../../memory/search/locate/weights.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { memoryOf } from '../open-memory.ts';
import { isScored, latestCommits, MOST_SOURCES } from './commits.ts';
import { fitWeights, type Sample } from './log-linear.ts';
import { newCalls } from './new-calls.ts';

const WRONG_CANDIDATES = 80;
/** Commits to tests or docs alone teach when those come first. They count less, since most requests are about code. */
const WITHOUT_SOURCES = 0.15;
/** Every other commit is also asked with little history or none, so that the weights suit a young repository. */
const SHORT_HISTORIES = [0, undefined, 30, undefined];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '200' } },
});
if (positionals.length === 0) throw new Error('Give the folders of some repositories.');

function toSample<Name extends string>(
  signals: Signals<Name>,
  weights: Record<Name, number>,
  { isRight, weight }: { isRight: (candidate: number) => boolean; weight: number },
): Sample {
  const names = Object.keys(weights) as Name[];
  const rowOf = (candidate: number) => names.map((name) => signals[name]?.values[candidate] ?? 0);
  const ranked = rank(signals, weights).map(({ candidate }) => candidate);
  const wrong = ranked.filter((candidate) => !isRight(candidate)).slice(0, WRONG_CANDIDATES);
  return { right: ranked.filter(isRight).map(rowOf), wrong: wrong.map(rowOf), weight };
}

const samples = { files: [] as Sample[], helpers: [] as Sample[] };
for (const folder of positionals.map((name) => path.resolve(name))) {
  const git = gitIn(folder);
  const { index, history } = await memoryOf(folder, {});
  for (const [i, replayed] of (await latestCommits(git, Number(values.commits))).entries()) {
    const { parent: commit, subject: request, sources, changed } = replayed;
    const answer = sources.length > 0 ? sources : changed;
    // Every third commit without source is enough.
    if (answer.length === 0 || answer.length > MOST_SOURCES || (!isScored(replayed) && i % 3 > 0)) continue;
    const [past, { files }] = await Promise.all([history.pastOf(commit), index.viewOf(commit)]);
    const tree = openTree(index, files);
    const isRight = (file: number) => answer.includes(files[file]?.path ?? '');
    const weight = isScored(replayed) ? 1 : 3 * WITHOUT_SOURCES;

    const { wording, signals, ranked } = await weighFiles(tree, { commit, request, past });
    samples.files.push(toSample(signals, FILE_WEIGHTS, { isRight, weight }));
    const known = SHORT_HISTORIES[i % SHORT_HISTORIES.length];
    if (known !== undefined) {
      const young = await weighFiles(tree, { commit, request, past: past.slice(0, known) });
      samples.files.push(toSample(young.signals, FILE_WEIGHTS, { isRight, weight: weight / 2 }));
    }

    const called = isScored(replayed) ? await newCalls(replayed, { git, index, files }) : [];
    if (called.length === 0) continue;
    const { candidates, signals: evidence } = await helperSignals(tree, wording, ranked);
    const isCalled = (at: number) =>
      called.some(({ file, symbol }) => candidates[at]?.symbol === symbol && candidates[at].file.path === file);
    samples.helpers.push(toSample(evidence, HELPER_WEIGHTS, { isRight: isCalled, weight: 1 }));
  }
  console.error(`${folder}: ${samples.files.length} samples so far`);
}

function fitted(old: Record<string, number>, own: Sample[]): string {
  const names = Object.keys(old);
  const weights = fitWeights(own, names.length);
  return JSON.stringify(Object.fromEntries(names.map((name, i) => [name, Number(weights[i]?.toFixed(2))])), null, 2);
}

writeFileSync(
  packageFile('memory', 'search', 'locate', 'weights.ts'),
  `// Written by bench/brief/fit.ts, from ${positionals.map((name) => path.basename(name)).join(', ')}.

export const FILE_WEIGHTS = ${fitted(FILE_WEIGHTS, samples.files)};

export const HELPER_WEIGHTS = ${fitted(HELPER_WEIGHTS, samples.helpers)};

export type FileSignal = keyof typeof FILE_WEIGHTS;
export type HelperSignal = keyof typeof HELPER_WEIGHTS;
`,
);
