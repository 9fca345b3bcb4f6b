// Ignored files are in no commit, yet decide what a check does: a patched test runner passes anything. So what the
// set-up made is written down, and before a verdict the worktree is brought back to that.
import { chmodSync, existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { removeAll } from '../git/files/folders.ts';
import { locate, type RawName } from '../git/files/names.ts';
import type { Worktree } from '../worktree.ts';

/** Each path that no snapshot holds, with a sign that changes when it does. */
export type Inventory = Map<RawName, string>;

/** Some entries of `root`, with all that they hold. */
interface Folders {
  root: string;
  entries: RawName[];
}

/** `skip` keeps a folder, unread. */
type Decide = (name: RawName, found: Stats) => 'keep' | 'skip' | 'delete';

const FOLDER = '/';
const ENTRIES_PER_TURN = 1000;

export function inventoryFileOf({ stateFolder }: Worktree): string {
  return path.join(stateFolder, 'inventory.json');
}

export async function takeInventory(worktree: Worktree): Promise<Inventory> {
  const inventory: Inventory = new Map();
  await walkIgnored(worktree, (name, found) => {
    inventory.set(name, signOf(found, { isShared: found.nlink > 1 }));
    return 'keep';
  });
  return inventory;
}

/** Deletes every ignored file that is not as `inventory` lists it, and gives the rest. */
export async function holdTo(inventory: Inventory, worktree: Worktree): Promise<Inventory> {
  return deleteUnlisted(inventory, await ignoredIn(worktree));
}

export async function deleteUnlisted(inventory: Inventory, folders: Folders): Promise<Inventory> {
  const intact: Inventory = new Map();
  await walk(folders, (name, found) => {
    const known = inventory.get(name);
    if (known !== signOf(found, { isShared: known?.startsWith('shared') === true })) return 'delete';
    intact.set(name, known);
    return 'keep';
  });
  return intact;
}

/** A folder that holds nothing does not count. */
export function lacksFiles(intact: Inventory, inventory: Inventory): boolean {
  return [...inventory].some(([name, sign]) => !sign.startsWith(FOLDER) && !intact.has(name));
}

export function signAt(root: string, name: RawName): string {
  return signOf(lstatSync(locate(root, name)), { isShared: false });
}

/**
 * No program can set a ctime. But a file that is linked from a package store gets a new one with each new link.
 * Many files share one, and keep it when their folder is renamed, so the inode tells them apart.
 */
function signOf(found: Stats, { isShared }: { isShared: boolean }): string {
  if (found.isDirectory()) return FOLDER + (found.mode | 0o700);
  return isShared ? `shared ${found.mtimeMs} ${found.size} ${found.ino}` : `${found.ctimeMs} ${found.ino}`;
}

/** It is left out of the inventory, since it takes minutes to fill again. */
export function isCargoBuild(root: string, name: RawName): boolean {
  return /(^|\/)target\/?$/.test(name) && existsSync(locate(root, name.replace(/target\/?$/, 'Cargo.toml')));
}

export async function walkIgnored(worktree: Worktree, decide: Decide): Promise<void> {
  await walk(await ignoredIn(worktree), decide);
}

async function ignoredIn(worktree: Worktree): Promise<Folders> {
  const { root } = worktree;
  const names = (await worktree.ignoredEntries()).map((name) => name.replace(/\/$/, ''));
  return { root, entries: names.filter((name) => !isCargoBuild(root, name)) };
}

/** The calls are synchronous, which is several times faster over a node_modules. */
export async function walk({ root, entries }: Folders, decide: Decide): Promise<void> {
  const names = [...entries];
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
