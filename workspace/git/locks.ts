import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../config/problem.ts';

export type InTurn = <T>(work: () => Promise<T>) => Promise<T>;

/** About ten seconds in all. */
const PAUSES_MS = [50, 100, 200, 400, 800, 1500, 3000, 4000];

/** A queue in this process: each piece of work starts when the one before it has ended, however that was. */
export function createTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

/** Whether another git holds a lock that this one needed, or has just moved the ref that it read. */
export function isContention(error: unknown): boolean {
  return /\.lock': File exists|cannot lock references|is at \w+ but expected|reference already exists/.test(
    messageOf(error),
  );
}

/** The user's own git, or their editor's, knows nothing of Burnish's lock, and is soon done. */
export async function outwaitingOtherGits<T>(work: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await work();
    } catch (error) {
      if (!isContention(error)) throw error;
      await sleep(pause);
    }
  }
  return work();
}
