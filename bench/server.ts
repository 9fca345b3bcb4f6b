// A real `burnish serve` for the benchmarks.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { readProc } from '../workspace/shell/descendants.ts';
import { BURNISH } from './support.ts';

export const TOKEN = 'token-of-the-benchmarks';
const SAMPLE_MS = 50;

interface Launch {
  home: string;
  roots: string[];
  /** Another built checkout of Burnish, to measure in place of this one. */
  build?: string;
  flags?: string[];
  env?: NodeJS.ProcessEnv;
  /** Where the server's progress and warnings go. */
  stderr?: 'ignore' | 'inherit';
}

interface Announcement {
  url: string;
  /** The link that signs in. */
  dashboard: string;
}

export interface Launched {
  child: ChildProcess;
  /** Never settles if the server ends before it listens. */
  listening: Promise<Announcement>;
  /** The exit status; null after a signal. */
  exited: Promise<number | null>;
}

export interface BenchServer extends Announcement {
  /** A POST if there is a body. Any answer but a success is thrown. */
  send(route: string, body?: object): Promise<Response>;
  /** Of the server together with its background process. Linux only. */
  peakMegabytes(): number;
  /** Processor time so far, with that of the commands that have ended. Linux only. */
  cpuMs(): number;
  /** Its own, and that of all that it has started, its background processes too. */
  cpuTimes(): { ownMs: number; childrenMs: number };
  stop(): Promise<void>;
}

/** Starts the server without waiting for it. It does not outlive this process. */
export function launch({ home, roots, build, flags = [], env, stderr = 'ignore' }: Launch): Launched {
  const repos = roots.flatMap((root) => ['--repo', root]);
  const program = build ? [path.resolve(build, 'dist/cli/main.js')] : BURNISH.slice(1);
  const child = spawn(process.execPath, [...program, 'serve', '--json', '--port', '0', ...repos, ...flags], {
    env: { PATH: process.env.PATH, BURNISH_HOME: home, BURNISH_TOKEN: TOKEN, ...env },
    stdio: ['ignore', 'pipe', stderr],
  });
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  child.on('exit', () => process.off('exit', kill));
  return {
    child,
    listening: once(child.stdout, 'data').then(([announcement]) => JSON.parse(announcement)),
    exited: once(child, 'exit').then(([code]) => code),
  };
}

/** A server that is listening, and starts no nightly job that would be timed with it. */
export async function serve(options: Launch): Promise<BenchServer> {
  const { child, listening, exited } = launch({ ...options, flags: ['--no-nightly', ...(options.flags ?? [])] });
  const announcement = await Promise.race([listening, exited.then(() => undefined)]);
  if (!announcement) throw new Error(`\`burnish serve\` ended with ${await exited} before it listened.`);
  const pid = Number(child.pid);
  let peakKilobytes = 0;
  const sampling = setInterval(() => {
    peakKilobytes = Math.max(peakKilobytes, kilobytesWithBackground(pid));
  }, SAMPLE_MS).unref();
  return {
    ...announcement,
    async send(route, body) {
      const response = await fetch(`${announcement.url}${route}`, {
        headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      });
      if (!response.ok) throw new Error(await response.text());
      return response;
    },
    peakMegabytes: () => Math.max(peakKilobytes, kilobytesOf(pid, 'VmHWM')) / 1024,
    cpuMs: () => cpuMsOf(pid),
    cpuTimes() {
      const ownMs = cpuMsOf(pid, 'own');
      return {
        ownMs,
        childrenMs: backgroundOf(pid).reduce((sum, child) => sum + cpuMsOf(child), cpuMsOf(pid) - ownMs),
      };
    },
    async stop() {
      clearInterval(sampling);
      child.kill('SIGINT');
      await exited;
    },
  };
}

function backgroundOf(pid: number): number[] {
  const children = readProc(pid, `task/${pid}/children`).split(' ').map(Number);
  return children.filter((child) => readProc(child, 'cmdline').includes('background.js'));
}

/** Node's own program is resident once for both processes, so only the background's private memory is added. */
function kilobytesWithBackground(pid: number): number {
  return backgroundOf(pid).reduce((sum, child) => sum + kilobytesOf(child, 'RssAnon'), kilobytesOf(pid, 'VmRSS'));
}

function cpuMsOf(pid: number, only?: 'own'): number {
  // After the program's name, the four fields from the twelfth are in hundredths of a second.
  const ticks = readProc(pid, 'stat')
    .replace(/.*\) /, '')
    .split(' ')
    .slice(11, only ? 13 : 15);
  return 10 * ticks.reduce((sum, count) => sum + Number(count), 0);
}

function kilobytesOf(pid: number, field: string): number {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readProc(pid, 'status'))?.[1] ?? 0);
}
