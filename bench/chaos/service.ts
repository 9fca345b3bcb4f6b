// A program that the benchmark starts, stops and starts again, and the processes that come of it.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../config/wait.ts';
import { readProc } from '../../workspace/shell/descendants.ts';
import { type Comparison, flawsOf } from './audit.ts';

/** Only there to turn a process that hangs into a flaw. */
const PATIENCE_MS = 120_000;

/** What the benchmark's parts share. The first flaw ends it. */
export interface Bench {
  folder: string;
  flaws: string[];
  /** Adds a line to the one log of all processes. */
  log(who: string, line: string): void;
}

export function benchIn(folder: string): Bench {
  const file = path.join(folder, 'log');
  return {
    folder,
    flaws: [],
    log: (who, line) => appendFileSync(file, `${new Date().toISOString()} ${who}: ${line}\n`),
  };
}

interface Program<Announcement> {
  name: string;
  command(): string[];
  env?: NodeJS.ProcessEnv;
  /** What its output so far says, once it says that it is ready. */
  announcementIn(output: string): Announcement | undefined;
}

export const asJson = (output: string) => (output.endsWith('}\n') ? JSON.parse(output) : undefined);

export type Service<Announcement = unknown> = ReturnType<typeof defineService<Announcement>>;

/** Its files are in the folder of its name. */
export function defineService<Announcement>(bench: Bench, program: Program<Announcement>) {
  const { name } = program;
  const disk = path.join(bench.folder, name);
  // Every command inherits the PATH, so this entry marks all that the program starts, and nothing else.
  const mark = path.join(disk, 'mark');
  const env = {
    PATH: `${process.env.PATH}:${mark}`,
    HOME: path.join(disk, 'user'),
    TMPDIR: path.join(disk, 'tmp'),
    BURNISH_HOME: path.join(disk, 'data'),
    ...program.env,
  };
  let current: { child: ChildProcess; exited: Promise<number | null> } | undefined;
  let announcement: Announcement | undefined;
  process.on('exit', () => current?.child.kill('SIGKILL'));

  function start(): void {
    for (const folder of [env.HOME, env.TMPDIR]) mkdirSync(folder, { recursive: true });
    const [file = '', ...args] = program.command();
    const child = spawn(file, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
    current = { child, exited: once(child, 'exit').then(([code]) => code) };
    createInterface(child.stderr).on('line', (line) => bench.log(name, line));
    let output = '';
    child.stdout.on('data', (more) => {
      output += more;
      if (!child.killed) announcement ??= program.announcementIn(output);
    });
    child.on('exit', (code, signal) => {
      if (!child.killed) bench.flaws.push(`The ${name} exited by itself, with ${signal ?? code}.`);
    });
  }

  async function stop(signal: NodeJS.Signals): Promise<void> {
    if (!current) return;
    const { child, exited } = current;
    announcement = undefined;
    child.kill(signal);
    const impatience = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
    const status = await exited;
    clearTimeout(impatience);
    if (signal === 'SIGTERM') expect([`Exit status of the ${name} after SIGTERM`, status, 0]);
  }

  /** Signals the program and all that it has started, and gives their commands. Finds none without /proc. */
  function signalAll(signal: NodeJS.Signals): string[] {
    const found = new Map<number, string>();
    // One may start another before its signal comes.
    for (let known = -1; known < found.size; ) {
      known = found.size;
      for (const pid of process.platform === 'linux' ? readdirSync('/proc').map(Number) : []) {
        if (!pid || found.has(pid) || !readProc(pid, 'environ').includes(mark)) continue;
        found.set(pid, readProc(pid, 'cmdline').replaceAll('\0', ' ').trim());
        try {
          process.kill(pid, signal);
        } catch {
          // It has ended.
        }
      }
    }
    return [...found.values()];
  }

  const expect = (comparison: Comparison) => bench.flaws.push(...flawsOf([comparison]));

  return {
    name,
    disk,
    start,
    stop,
    signalAll,

    /** Undefined while it is not ready. */
    announced: () => announcement,

    async ready(): Promise<void> {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const isSettled = await until(() => announcement || bench.flaws.length > 0, { signal, everyMs: 20 });
      if (!isSettled) bench.flaws.push(`The ${name} did not start.`);
    },

    /** Stops it for good. No process may outlive it. */
    async end(): Promise<void> {
      await stop('SIGTERM');
      await sleep(500);
      expect([`Processes that outlived the ${name}`, signalAll('SIGKILL'), []]);
    },
  };
}
