import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { newId } from '../ids.ts';
import { tryLock, type Unlock } from './file-lock.ts';

const PREFIX = 'owner-';

/** Which owners of runs are alive. Each holds a lock for as long as it lives, so a reused process id fools nobody. */
export function presence(home: string) {
  const folder = path.join(home, 'locks');
  const fileOf = (owner: string) => path.join(folder, PREFIX + owner);
  let self: { name: string; unlock: Unlock } | undefined;

  function isAlive(owner: string | null): boolean {
    if (owner === null) return false;
    if (owner === self?.name) return true;
    if (!existsSync(fileOf(owner))) return false;
    const unlockDead = tryLock(fileOf(owner));
    if (!unlockDead) return true;
    rmSync(fileOf(owner), { force: true });
    unlockDead();
    return false;
  }

  return {
    isAlive,

    /** This process's name as an owner. */
    self(): string {
      while (!self) {
        const name = newId();
        const unlock = tryLock(fileOf(name));
        // Between its making and its locking, another process may have taken the file for a dead owner's.
        if (unlock && existsSync(fileOf(name))) self = { name, unlock };
        else unlock?.();
      }
      return self.name;
    },

    /** Deletes the lock files of the dead, also of those who owned no run. */
    forgetDead(): void {
      for (const file of readdirSync(folder)) if (file.startsWith(PREFIX)) isAlive(file.slice(PREFIX.length));
    },

    leave(): void {
      if (!self) return;
      rmSync(fileOf(self.name), { force: true });
      self.unlock();
    },
  };
}
export type Presence = ReturnType<typeof presence>;
