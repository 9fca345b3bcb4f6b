import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { tryLock, type Unlock } from './file-lock.ts';
import { newId } from './ids.ts';

/** Which owners of runs are alive. Each holds a lock for as long as it lives, so a reused process id fools nobody. */
export function presence(home: string) {
  const fileOf = (owner: string) => path.join(home, 'locks', `owner-${owner}`);
  const self = newId();
  let unlock: Unlock | undefined;

  return {
    /** This process's name as an owner. */
    self(): string {
      unlock ??= tryLock(fileOf(self));
      return self;
    },

    isAlive(owner: string): boolean {
      if (owner === self) return true;
      if (!existsSync(fileOf(owner))) return false;
      const unlockDead = tryLock(fileOf(owner));
      if (!unlockDead) return true;
      rmSync(fileOf(owner), { force: true });
      unlockDead();
      return false;
    },

    leave(): void {
      rmSync(fileOf(self), { force: true });
      unlock?.();
    },
  };
}
export type Presence = ReturnType<typeof presence>;
