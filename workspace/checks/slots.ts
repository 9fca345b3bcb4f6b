import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock, type Unlock } from '../../store/file-lock.ts';

const POLL_MS = 100;

export interface Slots {
  home: string;
  name: string;
  count: number;
  signal: AbortSignal;
  /** Called once, if no slot is free. */
  onWait?(): Promise<void>;
}

/** Runs `work` while fewer than `count` others, in any process on this data, do so under `name`. */
export async function inSlot<T>({ home, name, count, signal, onWait }: Slots, work: () => Promise<T>): Promise<T> {
  const take = (): Unlock | undefined => {
    for (let slot = 0; slot < count; slot++) {
      const unlock = tryLock(path.join(home, 'locks', `${name}-${slot}`));
      if (unlock) return unlock;
    }
    return undefined;
  };

  let unlock = take();
  if (!unlock) await onWait?.();
  while (!unlock) {
    await sleep(POLL_MS * (0.5 + Math.random()));
    signal.throwIfAborted();
    unlock = take();
  }
  try {
    return await work();
  } finally {
    unlock();
  }
}
