// What git leaves when Burnish is killed. It outlives Burnish and finishes its write, so the next owner must not work
// beside it. When git is killed too, its locks stay.

import { readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../config/wait.ts';
import { MARK } from './environment.ts';
import { commonDirOf, type Repository } from './repository.ts';

const PATIENCE_MS = 10_000;

/** From now on, every git that this process starts says whose it is. */
export function markChildren(home: string): void {
  process.env[MARK] = `${process.pid}:${home}`;
}

/** Waits for each git that a dead Burnish on this data started in `folders`, and ends one that hangs. Needs /proc. */
export async function outwaitOrphanedGit(home: string, folders: string[]): Promise<void> {
  const isOrphan = async (pid: string) => {
    const [program, ...args] = (await readProc(pid, 'cmdline')).split('\0');
    if (program !== 'git' || !args.some((arg) => folders.some((folder) => arg.startsWith(folder)))) return false;
    const mark = (await readProc(pid, 'environ')).split('\0').find((entry) => entry.startsWith(`${MARK}=`));
    const [, starter, itsHome] = /=(\d+):(.*)/s.exec(mark ?? '') ?? [];
    const status = await readProc(pid, 'status');
    const field = (name: string) => new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)?.[1];
    // Those that Burnish starts lead a group. The others are git's own helpers, and end with it.
    return itsHome === home && field('NSpgid') === pid && field('PPid') !== starter;
  };

  const deadline = performance.now() + PATIENCE_MS;
  for (const pid of (await readdir('/proc').catch(() => [])).filter((name) => /^\d+$/.test(name))) {
    const isOver = async () => {
      const overdue = performance.now() - deadline;
      if (overdue > PATIENCE_MS || !(await isOrphan(pid))) return true;
      if (overdue > 0) endGroup(Number(pid));
      return false;
    };
    await until(isOver, { everyMs: 25 });
  }
}

function readProc(pid: string, name: string): Promise<string> {
  return readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
}

function endGroup(leader: number): void {
  try {
    // On SIGTERM, git takes its locks with it.
    process.kill(-leader, 'SIGTERM');
  } catch {
    // It has ended already.
  }
}

/** git holds the lock of a ref for a moment. One that stays this long has lost its process. */
const STALE_AFTER_MS = 2000;

/**
 * Clears the locks that a git leaves on Burnish's own refs when it is itself killed, as in a power cut.
 * Those on the user's refs and index are not ours to judge.
 */
export async function clearStaleLocks(repository: Repository, runId: string): Promise<void> {
  const shared = await commonDirOf(repository.git);
  const find = async (folder: string, name: RegExp) => {
    const files = await readdir(path.join(shared, folder)).catch(() => []);
    return files.filter((file) => name.test(file)).map((file) => path.join(shared, folder, file));
  };
  const locks = [
    ...(await find(`refs/burnish/${runId}`, /\.lock$/)),
    ...(await find('refs', new RegExp(`^burnish-${runId}-.*\\.lock$`))),
    ...(await find('refs/heads/burnish', new RegExp(`^${runId}.*\\.lock$`))),
    ...(await find('refs/heads', new RegExp(`^burnish-${runId}.*\\.lock$`))),
    ...(await find('refs/notes', /^burnish\.lock$/)),
  ];
  if (locks.length > 0) await repository.exclusively(() => Promise.all(locks.map(removeIfStale)));
}

async function removeIfStale(lock: string): Promise<void> {
  const madeAt = async () => (await stat(lock).catch(() => undefined))?.mtimeMs;
  const before = await madeAt();
  if (before === undefined) return;
  await sleep(Math.max(0, STALE_AFTER_MS - Math.max(0, Date.now() - before)));
  if ((await madeAt()) === before) await rm(lock, { force: true });
}
