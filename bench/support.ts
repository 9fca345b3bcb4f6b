// What the benchmarks share: their input, their peer, and a way to time a whole process.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { packageFile } from '../config/package-file.ts';

export const WORK = path.join(tmpdir(), 'burnish-bench');
export const BURNISH = [process.execPath, packageFile('dist', 'cli', 'main.js')];

const JSCPD_VERSION = '5.4.2';
/** The settings under which jscpd finds the most on this benchmark. */
const JSCPD_AT_ITS_BEST = ['--similarity=0.7', '-l', '1', '--min-nodes', '12', '-k', '100', '-z', '10mb'];

export interface Measured {
  seconds: number;
  megabytes: number;
  stdout: string;
}

export function requireSuite(folder: string | undefined): string {
  if (folder && existsSync(path.join(folder, 'build.mjs'))) return path.resolve(folder);
  console.error('Give the folder of the duplicate benchmark, which holds build.mjs, score.mjs and the manifests.');
  return process.exit(2);
}

/** Builds a manifest's repository once. `main` holds the corpus, and `change` adds the probes. */
export function corpus(suite: string, manifest: string): { repo: string; labels: string } {
  const folder = path.join(WORK, path.parse(manifest).name);
  const labels = path.join(folder, 'labels.json');
  if (!existsSync(labels)) {
    rmSync(folder, { recursive: true, force: true });
    execFileSync(process.execPath, [path.join(suite, 'build.mjs'), path.resolve(suite, manifest), folder], {
      stdio: ['ignore', 2, 2],
    });
  }
  return { repo: path.join(folder, 'repo'), labels };
}

/** The command that scans `folder` with jscpd, which is installed on first use. */
export function jscpd(folder: string, ...options: string[]): string[] {
  const prefix = path.join(WORK, `jscpd-${JSCPD_VERSION}`);
  const program = path.join(prefix, 'node_modules', '.bin', 'jscpd');
  if (!existsSync(program))
    execFileSync('npm', ['install', '--prefix', prefix, `jscpd@${JSCPD_VERSION}`], { stdio: ['ignore', 2, 2] });
  return [program, ...JSCPD_AT_ITS_BEST, ...options, folder];
}

export function scratchFolder(): string {
  mkdirSync(WORK, { recursive: true });
  const folder = mkdtempSync(path.join(WORK, 'scratch-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Wall time and peak resident memory of a whole process, by GNU time. Exit status 1 is an answer, not a failure. */
export function measure(command: string[], env: NodeJS.ProcessEnv = {}): Measured {
  const report = path.join(WORK, `time-${process.pid}`);
  const started = performance.now();
  const result = spawnSync('time', ['-f', '%M', '-o', report, ...command], {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - started) / 1000;
  if (result.error) throw new Error('The benchmarks need GNU time on the PATH.', { cause: result.error });
  if (result.status !== 0 && result.status !== 1)
    throw new Error(`${command.join(' ')} exited with ${result.status}: ${result.stderr.slice(-500)}`);
  const kilobytes = Number(readFileSync(report, 'utf8').trim().split('\n').at(-1));
  rmSync(report);
  return { seconds, megabytes: kilobytes / 1024, stdout: result.stdout };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}`);
}
