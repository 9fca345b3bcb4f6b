import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

/**
 * Marks one command, so that all it started can be ended: its process group, and on Linux also the processes that
 * left the group. Those are known by a variable that they inherited.
 */
export function createMark() {
  const id = randomUUID();
  return {
    variable: { BURNISH_COMMAND_ID: id },

    /** To be called at once after the spawn, while the system still knows when the shell started. */
    killerOf({ pid }: ChildProcess): () => void {
      if (!pid) return () => {};
      const since = startOf(pid);
      return () => {
        kill(-pid);
        if (Number.isNaN(since)) return;
        const younger = readdirSync('/proc')
          .map(Number)
          .filter((other) => other > 0 && startOf(other) >= since);
        for (const other of younger) if (readProc(other, 'environ').includes(id)) kill(other);
      };
    },
  };
}

/** In clock ticks since boot; NaN where there is no /proc, or no such process. */
function startOf(pid: number): number {
  const stat = readProc(pid, 'stat');
  // The fields are counted from the end of the program's name, which may hold spaces.
  return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19]);
}

function readProc(pid: number, name: string): string {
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
