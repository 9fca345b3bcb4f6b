// Replays the latest commits of some repositories, to see how well `brief` foresees their files and their helpers.
// Usage: npm run bench:brief -- FOLDER... [--commits 100] [--plot FILE.png]
//        npm run bench:brief -- FOLDER... --timing
import path from 'node:path';
import { parseArgs } from 'node:util';
import { percent } from '../../config/words.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { memoryOf } from '../open-memory.ts';
import { median, printTable } from '../support.ts';
import { isScored, latestCommits, MOST_SOURCES } from './commits.ts';
import { KNOWN, type Outcome, replay } from './replay.ts';
import { printTimings } from './timing.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '100' }, plot: { type: 'string' }, timing: { type: 'boolean' } },
});
const folders = positionals.map((folder) => path.resolve(folder));
if (folders.length === 0) throw new Error('Give the folders of some repositories.');

const shareOf = <T>(items: T[], holds: (item: T) => unknown) => items.filter(holds).length / (items.length || 1);
const shares = <T>(items: T[], keys: (keyof T)[]) => keys.map((key) => percent(shareOf(items, (item) => item[key])));

async function replayAll(): Promise<Map<string, Outcome[]>> {
  const outcomes = new Map<string, Outcome[]>();
  for (const folder of folders) {
    const git = gitIn(folder);
    const memory = await memoryOf(folder, {});
    const own: Outcome[] = [];
    for (const commit of (await latestCommits(git, Number(values.commits))).filter(isScored)) {
      own.push(await replay(commit, { git, memory }));
    }
    const name = `${path.basename(folder)} at ${await git.text(['rev-parse', '--short=7', 'HEAD'])}`;
    console.error(`${name}: ${shares(own, ['on'])}`);
    outcomes.set(name, own);
  }
  return outcomes;
}

async function report(outcomes: Map<string, Outcome[]>): Promise<void> {
  const all = [...outcomes.values()].flat();
  const groups = [...outcomes, ['All', all] as const];
  const bySize = Array.from({ length: MOST_SOURCES }, (_, i) => {
    return [`Source files: ${i + 1}`, all.filter(({ sources }) => sources === i + 1)] as const;
  });
  printTable(
    ['Repository', 'Commits', 'Search', 'Search, source files only', 'History off', 'History on'],
    [...groups, ...bySize].map(([name, own]) => [
      name,
      own.length,
      ...shares(own, ['search', 'searchOfSources', 'off', 'on']),
    ]),
  );

  const called = groups.map(([name, own]) => [name, own.flatMap(({ helpers }) => helpers)] as const);
  const elsewhere = all.flatMap(({ helpers }) => helpers).filter(({ isElsewhere }) => isElsewhere);
  printTable(
    ['Repository', 'Helpers newly called', 'Search, five', 'Briefing, first five', 'Briefing, all'],
    [...called, ['In a file that the commit leaves alone', elsewhere] as const].map(([name, own]) => [
      name,
      own.length,
      ...shares(own, ['before', 'firstFive', 'after']),
    ]),
  );
  printTable(
    ['Repository', 'A file that is left out is named', 'False alarm on the whole commit'],
    groups.map(([name, own]) => [name, ...shares(own, ['hasCompanion', 'hasFalseAlarm'])]),
  );

  const curve = [
    ...KNOWN.map((x, i) => ({ x, y: 100 * shareOf(all, ({ byKnown }) => byKnown[i]) })),
    { x: median(all.map(({ known }) => known)), y: 100 * shareOf(all, ({ on }) => on) },
  ].sort((a, b) => a.x - b.x);
  printTable(
    ['Commits known', ...curve.map(({ x }) => String(x))],
    [['History on', ...curve.map(({ y }) => percent(y / 100))]],
  );
  if (!values.plot) return;

  const level = (key: keyof Outcome) => curve.map(({ x }) => ({ x, y: 100 * shareOf(all, (outcome) => outcome[key]) }));
  const lines = [
    { label: 'History on', colour: '#b4530a', points: curve },
    { label: 'History off', colour: '#2563a8', isDashed: true, points: level('off') },
    { label: 'Search', colour: '#777777', isDashed: true, points: level('search') },
  ];
  const title = `${all.length} commits of ${folders.map((folder) => path.basename(folder)).join(', ')}`;
  await (await import('./plot.ts')).plot(lines, { title, file: values.plot });
}

if (values.timing) await printTimings(folders);
else await report(await replayAll());
