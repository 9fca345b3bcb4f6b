// What the benchmarks share: where they work, and how they time a process and print a table.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { packageFile } from '../config/package-file.ts';

export const WORK = path.join(tmpdir(), 'burnish-bench');
export const BURNISH = [process.execPath, packageFile('dist', 'cli', 'main.js')];

export interface Measured {
  seconds: number;
  /** With that of the processes that it started. */
  cpuSeconds: number;
  megabytes: number;
  stdout: string;
}

const scratches: string[] = [];
process.on('exit', () => {
  for (const folder of scratches) rmSync(folder, { recursive: true, force: true });
});

export function scratchFolder(): string {
  mkdirSync(WORK, { recursive: true });
  const folder = mkdtempSync(path.join(WORK, 'scratch-'));
  scratches.push(folder);
  return folder;
}

/** Wall time and peak resident memory of a whole process, by GNU time. Exit status 1 is an answer, not a failure. */
export function measure(command: string[], env: NodeJS.ProcessEnv = {}): Measured {
  mkdirSync(WORK, { recursive: true });
  const report = path.join(WORK, `time-${process.pid}`);
  const started = performance.now();
  const result = spawnSync('time', ['-f', '%M %U %S', '-o', report, ...command], {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - started) / 1000;
  if (result.error) throw new Error('The benchmarks need GNU time on the PATH.', { cause: result.error });
  if (result.status !== 0 && result.status !== 1)
    throw new Error(`${command.join(' ')} exited with ${result.status}: ${result.stderr.slice(-500)}`);
  const figures = readFileSync(report, 'utf8').trim().split(/\s/).slice(-3);
  const [kilobytes = 0, user = 0, system = 0] = figures.map(Number);
  rmSync(report);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, stdout: result.stdout };
}

/** `share` is below 1. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}`);
}
