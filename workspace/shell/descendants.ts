import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

const VARIABLE = 'BURNISH_COMMAND_ID';

/**
 * Marks one command in `folder`, so that all it started can be ended: its process group, and on Linux also the
 * processes that left the group. Those are known by a variable that they inherited.
 */
export function createMark(folder: string) {
  const id = `${folder}:${randomUUID()}`;
  return {
    variable: { [VARIABLE]: id },

    /** To be called at once after the spawn, while the system still knows when the shell started. */
    killerOf({ pid }: ChildProcess, { mayEscape }: { mayEscape: boolean }): () => void {
      const since = pid && mayEscape ? startOf(pid) : Number.NaN;
      let isDone = false;
      return () => {
        // Only once, since the id may soon be another process's.
        if (!pid || isDone) return;
        isDone = true;
        kill(-pid);
        if (!Number.isNaN(since)) killMarked(id, since);
      };
    },
  };
}

/** Ends what the commands of a killed Burnish have left running in `folder`. */
export function endStrays(folder: string): void {
  if (process.platform === 'linux') killMarked(`${folder}:`, 0);
}

function killMarked(idStart: string, since: number): void {
  const entry = Buffer.from(`${VARIABLE}=${idStart}`).toString('latin1');
  const younger = readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && startOf(pid) >= since);
  for (const pid of younger) if (readProc(pid, 'environ').includes(entry)) kill(pid);
}

/** In clock ticks since boot; NaN where there is no /proc, or no such process. */
function startOf(pid: number): number {
  const stat = readProc(pid, 'stat');
  // The fields are counted from the end of the program's name, which may hold spaces.
  return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19]);
}

export function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
