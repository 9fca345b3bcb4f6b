import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { codeOf } from '../config/problem.ts';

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

export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  let unlock = tryLock(file);
  while (!unlock) {
    await sleep(10 + Math.random() * 20);
    unlock = tryLock(file);
  }
  try {
    return await work();
  } finally {
    unlock();
  }
}
