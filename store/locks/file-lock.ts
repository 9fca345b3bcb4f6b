import { EventEmitter } from 'node:events';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf } from '../../config/problem.ts';
import { until } from '../../config/wait.ts';

export type Unlock = () => void;

/**
 * Locks `file` against every other holder, in this process or another; undefined when it is taken.
 * The lock is SQLite's own, so the system frees it the moment its process dies and it never goes stale.
 */
export function tryLock(file: string): Unlock | undefined {
  const connection = new Sqlite(file, { timeout: 0 });
  try {
    connection.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return () => connection.close();
  } catch (error) {
    connection.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

interface Wait {
  signal?: AbortSignal;
  /** How many may hold the lock at once. One by default. */
  slots?: number;
  /** Called once, if no slot is free. */
  onWait?(): Promise<void>;
}

/** This process's waiters for each lock, oldest first. */
const lines = new Map<string, Set<EventEmitter>>();
const firstIn = (name: string): EventEmitter | undefined => lines.get(name)?.values().next().value;

/** Other processes only look now and then, and would never find free a lock that goes from hand to hand in this one. */
const LONGEST_RUN_MS = 500;
const runs = new Map<string, { since: number; restsUntil: number }>();

/** A wait that can be cancelled may be long. */
const paceOf = (signal?: AbortSignal) => (signal ? 100 : 20);

function handOver(name: string, signal?: AbortSignal): void {
  const [next, now] = [firstIn(name), performance.now()];
  if (!next) return void runs.delete(name);
  const run = runs.get(name) ?? { since: now, restsUntil: 0 };
  const restsUntil = now + 1.5 * paceOf(signal);
  runs.set(name, now - run.since > LONGEST_RUN_MS ? { since: restsUntil, restsUntil } : run);
  next.emit('wake');
}

/** Only the first in line tries the lock: hundreds that each opened its file again and again would starve the holder. */
async function waitInLine(name: string, take: () => Unlock | undefined, signal?: AbortSignal) {
  const wakeUps = new EventEmitter();
  const line = lines.get(name) ?? new Set();
  lines.set(name, line.add(wakeUps));
  try {
    await until(() => firstIn(name) === wakeUps, { signal, everyMs: 60_000, wakeUps });
    // Each has a pace of its own, so that no two processes keep meeting.
    return await until(take, { signal, everyMs: paceOf(signal) * (0.5 + Math.random()), wakeUps });
  } finally {
    line.delete(wakeUps);
    if (line.size === 0) lines.delete(name);
    firstIn(name)?.emit('wake');
  }
}

/** Runs `work` while holding the file's lock. Each further slot is a file beside it. */
export async function withLock<T>(file: string, work: () => Promise<T>, wait: Wait = {}): Promise<T> {
  const { signal, slots = 1, onWait } = wait;
  const name = `${slots} ${file}`;
  const take = (): Unlock | undefined => {
    if (performance.now() < (runs.get(name)?.restsUntil ?? 0)) return undefined;
    for (let slot = 0; slot < slots; slot++) {
      const unlock = tryLock(slot === 0 ? file : `${file}.${slot}`);
      if (unlock) return unlock;
    }
    return undefined;
  };

  let unlock = take();
  if (!unlock) {
    await onWait?.();
    unlock = await waitInLine(name, take, signal);
  }
  if (!unlock) throw signal?.reason;
  try {
    return await work();
  } finally {
    unlock();
    handOver(name, signal);
  }
}

/** Named locks that hold across all processes on the data in `home`. */
export function locksIn(home: string) {
  const fileOf = (name: string) => path.join(home, 'locks', name);

  return {
    /** Runs `work` while nobody else holds the lock called `name`. */
    exclusively: <T>(name: string, work: () => Promise<T>, wait?: Wait): Promise<T> =>
      withLock(fileOf(name), work, wait),

    /** As `exclusively`, but gives undefined at once if the lock is held. */
    async ifFree<T>(name: string, work: () => Promise<T>): Promise<T | undefined> {
      const unlock = tryLock(fileOf(name));
      try {
        return unlock && (await work());
      } finally {
        unlock?.();
      }
    },
  };
}
