// DPO on a small real model, with pairs from real pipeline runs of a scripted Coder.
// Usage: tsx bench/training/run.ts [FOLDER]. A FOLDER that already holds the runs is used as it is.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { figureRows, type Report } from '../../scripts/train/report.ts';
import { BURNISH, printTable, scratchFolder } from '../support.ts';
import { makeRuns } from './runs.ts';
import { FAULTS, readTasks } from './tasks.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

interface ScoredPair {
  prompt: { content: string }[];
  before: { log_likelihood: number }[];
  after: { log_likelihood: number }[];
}

const folder = path.resolve(process.argv[2] ?? scratchFolder());
const tasks = readTasks();
if (!existsSync(path.join(folder, 'data'))) await makeRuns(folder, tasks);

const [node = '', main = ''] = BURNISH;
const output = execFileSync(node, [main, 'train', '--method', 'dpo', '--model', MODEL, '--json'], {
  cwd: path.join(folder, 'repo'),
  env: { ...process.env, BURNISH_HOME: path.join(folder, 'data') },
  stdio: ['ignore', 'pipe', 'inherit'],
  encoding: 'utf8',
});
const report: Report = JSON.parse(output);
console.log(`${report.rows.train} pairs trained on in ${report.steps} steps, and ${report.rows.heldOut} held out.\n`);
printTable(['Figure', 'Before', 'After'], figureRows(report));

const lines = readFileSync(path.join(report.adapter, 'held-out.jsonl'), 'utf8').trim().split('\n');
const pairs: ScoredPair[] = lines.map((line) => JSON.parse(line));
printTable(
  ['Fault', 'Pairs', 'Chosen likelier before', 'After', 'Implicit reward right'],
  FAULTS.map((fault) => {
    const alike = pairs.filter((pair) => faultOf(pair) === fault);
    const count = (isRight: (pair: ScoredPair) => boolean) => alike.filter(isRight).length;
    return [
      fault,
      alike.length,
      count(({ before }) => marginOf(before) > 0),
      count(({ after }) => marginOf(after) > 0),
      count(({ before, after }) => marginOf(after) > marginOf(before)),
    ];
  }),
);

function faultOf({ prompt }: ScoredPair) {
  return tasks.find((task) => prompt.some(({ content }) => content.includes(task.prompt)))?.fault;
}

function marginOf([chosen, rejected]: ScoredPair['before']): number {
  return (chosen?.log_likelihood ?? 0) - (rejected?.log_likelihood ?? 0);
}
