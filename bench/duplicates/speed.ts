// Time and memory of whole processes on a large repository, beside jscpd.
// Usage: npm run bench:speed -- SUITE [--copies 10] [--runs 3]

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { BURNISH, type Measured, measure, median, printTable, scratchFolder } from '../support.ts';
import { corpus, jscpd, requireSuite } from './suite.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { copies: { type: 'string', default: '1' }, runs: { type: 'string', default: '3' } },
});
const scratch = scratchFolder();
const repo = path.join(scratch, 'repo');
const home = path.join(scratch, 'home');
const git = (...args: string[]) =>
  execFileSync(
    'git',
    ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', '-c', 'gc.auto=0', '-C', repo, ...args],
    { encoding: 'utf8', maxBuffer: 2 ** 30 },
  );

execFileSync('git', ['clone', '--quiet', corpus(requireSuite(positionals[0]), 'large.json').repo, repo]);
const lines = multiply(Number(values.copies));
// Git reads every file again that is as young as its index, which only a fresh clone has.
await setTimeout(1100);
git('update-index', '--refresh');
// The change stays uncommitted, as a developer's would be.
git('restore', '--source=origin/change', '--', 'src/added');

const burnish = (...args: string[]) => measure([...BURNISH, ...args, '--repo', repo, '--json'], { BURNISH_HOME: home });
const cases: Record<string, () => Measured> = {
  'jscpd scan': () => measure(jscpd(repo, '--reporters', 'silent')),
  'first `index`': () => {
    rmSync(home, { recursive: true, force: true });
    return burnish('index', '--ref', 'main');
  },
  '`review` of nine copied functions': () => {
    const result = burnish('review', '--base', 'main');
    if (JSON.parse(result.stdout).duplicates.length === 0) throw new Error('The review found nothing.');
    return result;
  },
  '`review` of those and a new function, with its suggestions': () => {
    writeFileSync(path.join(repo, 'src/added/new.js'), NEW_FUNCTION);
    const result = burnish('review', '--base', 'main');
    rmSync(path.join(repo, 'src/added/new.js'));
    return result;
  },
  '`search`': () => burnish('search', 'parse a module request and resolve its loaders'),
};

const NEW_FUNCTION = `export function countModulesByType(modules) {
  const counts = new Map();
  for (const { type } of modules) counts.set(type, (counts.get(type) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
`;

// Every round starts from an empty index, so each review parses its change for the first time.
const rounds = Array.from({ length: Number(values.runs) }, () => Object.values(cases).map((run) => run()));
const secondsOf = (column: number) => median(rounds.map((round) => round[column]?.seconds ?? Number.NaN));
const rows = Object.keys(cases).map((name, column) => [
  name,
  secondsOf(column).toFixed(2),
  (secondsOf(column) / secondsOf(0)).toFixed(2),
  Math.round(Math.max(...rounds.map((round) => round[column]?.megabytes ?? 0))),
]);
console.log(
  `${lines.toLocaleString('en')} lines; the index takes ${Math.round(statSync(path.join(home, 'burnish.db')).size / 2 ** 20)} MB on disk\n`,
);
printTable(['Process', `Seconds, median of ${values.runs}`, 'In jscpd scans', 'Peak MB'], rows);

/** Commits copies of the corpus beside it, each file with a line of its own so that no two share a blob. Returns the lines in all. */
function multiply(copies: number): number {
  let total = 0;
  for (const file of git('ls-files', '-z').split('\0').filter(Boolean)) {
    const text = readFileSync(path.join(repo, file), 'utf8');
    total += copies * (text.split('\n').length - 1);
    for (let copy = 1; copy < copies; copy++) {
      const target = path.join(repo, `copy-${copy}`, file);
      mkdirSync(path.dirname(target), { recursive: true });
      writeFileSync(target, `${text}\n// ${copy}\n`);
    }
  }
  git('add', '--all');
  git('commit', '--quiet', '--allow-empty', '--message=Multiply the corpus');
  git('repack', '-adq');
  return total;
}
