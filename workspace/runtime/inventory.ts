// Ignored files are in no commit, yet decide what a check does: a patched test runner passes anything. So what the
// set-up made is written down, and before a verdict the worktree is brought back to that.
import { chmodSync, existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { removeAll } from '../git/files/folders.ts';
import { locate, type RawName } from '../git/files/names.ts';
import type { Worktree } from '../worktree.ts';

/** Each path that no snapshot holds, with a sign that changes when it does. */
export type Inventory = Map<RawName, string>;

const FOLDER = '/';
const ENTRIES_PER_TURN = 1000;

export async function takeInventory(worktree: Worktree): Promise<Inventory> {
  const inventory: Inventory = new Map();
  await walkIgnored(worktree, (name, found) => {
    inventory.set(name, signOf(found, { isShared: found.nlink > 1 }));
    return 'keep';
  });
  return inventory;
}

/** Deletes what `inventory` does not list, and says whether all that it lists is as it was. */
export async function holdTo(inventory: Inventory, worktree: Worktree): Promise<boolean> {
  const missing = new Set([...inventory.keys()].filter((name) => inventory.get(name) !== FOLDER));
  await walkIgnored(worktree, (name, found) => {
    const known = inventory.get(name);
    if (known !== signOf(found, { isShared: known?.startsWith('shared') === true })) return 'delete';
    missing.delete(name);
    return 'keep';
  });
  return missing.size === 0;
}

/** No program can set a ctime. But a file that is linked from a package store gets a new one with each new link. */
function signOf(found: Stats, { isShared }: { isShared: boolean }): string {
  if (found.isDirectory()) return FOLDER;
  return isShared ? `shared ${found.mtimeMs} ${found.size} ${found.ino}` : String(found.ctimeMs);
}

/** It is left out of the inventory, since it takes minutes to fill again. */
export function isCargoBuild(root: string, name: RawName): boolean {
  return /(^|\/)target\/?$/.test(name) && existsSync(locate(root, name.replace(/target\/?$/, 'Cargo.toml')));
}

/** The calls are synchronous, which is several times faster over a node_modules. `skip` keeps a folder, unread. */
export async function walkIgnored(
  worktree: Worktree,
  decide: (name: RawName, found: Stats) => 'keep' | 'skip' | 'delete',
): Promise<void> {
  const { root } = worktree;
  const names = (await worktree.ignoredEntries())
    .map((name) => name.replace(/\/$/, ''))
    .filter((name) => !isCargoBuild(root, name));

  for (const [i, name] of names.entries()) {
    if (i % ENTRIES_PER_TURN === 0) await nextTurn();
    const file = locate(root, name);
    const found = lstatSync(file, { throwIfNoEntry: false });
    if (!found) continue;
    const fate = decide(name, found);
    if (fate === 'delete') await removeAll(file);
    else if (fate === 'keep' && found.isDirectory()) {
      if ((found.mode & 0o700) !== 0o700) chmodSync(file, found.mode | 0o700);
      for (const inner of readdirSync(file, 'latin1')) names.push(`${name}/${inner}`);
    }
  }
}
