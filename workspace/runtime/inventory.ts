// Ignored files are in no commit, yet decide what a check does: a patched test runner passes anything. So what the
// set-up made is written down, and before a verdict the worktree is brought back to that.
import { chmodSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Git } from '../git/git.ts';

/** Each path that is in no commit, with a sign that changes when it does. Paths are raw: one character per byte. */
export type Inventory = Record<string, string>;

export interface Site {
  git: Git;
  root: string;
  /** What the worktree holds now. */
  tree: string;
}

const FOLDER = '/';
const FOLDERS_PER_TURN = 100;

export async function takeInventory(site: Site): Promise<Inventory> {
  const inventory: Inventory = Object.create(null);
  for await (const entries of untracked(site)) {
    for (const { name, file, isFolder } of entries) inventory[name] = isFolder ? FOLDER : signOf(file, 'c');
  }
  return inventory;
}

/** Deletes what `inventory` does not list, and says whether all that it lists is as it was. */
export async function holdTo(inventory: Inventory, site: Site): Promise<boolean> {
  let unchanged = 0;
  for await (const entries of untracked(site)) {
    for (const { name, file, isFolder } of entries) {
      const known = Object.hasOwn(inventory, name) ? inventory[name] : undefined;
      if (isFolder && known === FOLDER) continue;
      if (!isFolder && known && known === signOf(file, known.charAt(0))) unchanged++;
      else remove(file);
    }
  }
  return unchanged === Object.values(inventory).filter((sign) => sign !== FOLDER).length;
}

/** No program can set a ctime. But a file that is linked from a package store gets a new one with each new link. */
function signOf(file: Buffer, kind: string): string {
  const { ctimeMs, mtimeMs, size, ino, nlink } = lstatSync(file);
  return kind === 'm' || nlink > 1 ? `m${mtimeMs}:${size}:${ino}` : `c${ctimeMs}`;
}

/** The untracked entries of each folder in turn. A folder that is deleted meanwhile is not entered. */
async function* untracked({ git, root, tree }: Site) {
  const listing = (await git.bytes(['ls-tree', '-r', '-t', '-z', '--full-tree', tree])).toString('latin1');
  const kinds = new Map(listing.split('\0').map((record) => [record.replace(/^.*?\t/, ''), record.split(' ')[1]]));
  const isPassedOver = (name: string) =>
    name === '.git' ||
    kinds.get(name) === 'commit' ||
    // Cargo's build folder takes minutes to fill again.
    (/(^|\/)target$/.test(name) && kinds.has(name.replace(/target$/, 'Cargo.toml')));
  const fileOf = (name: string) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, 'latin1')]);

  const folders = [''];
  for (const [i, folder] of folders.entries()) {
    if (i % FOLDERS_PER_TURN === 0) await nextTurn();
    const entries = entriesOf(fileOf(folder))
      .map((entry) => ({ name: folder + entry.name, isFolder: entry.isDirectory() }))
      .filter(({ name }) => !isPassedOver(name));
    yield entries.filter(({ name }) => !kinds.has(name)).map((entry) => ({ ...entry, file: fileOf(entry.name) }));
    for (const { name, isFolder } of entries) if (isFolder) folders.push(`${name}/`);
  }
}

/** Opens a folder that a command has locked. Empty when there is no folder. */
function entriesOf(folder: Buffer) {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return [];
  if ((found.mode & 0o700) !== 0o700) chmodSync(folder, found.mode | 0o700);
  return readdirSync(folder, { withFileTypes: true, encoding: 'latin1' });
}

export function remove(file: Buffer): void {
  for (const entry of entriesOf(file)) remove(Buffer.concat([file, Buffer.from(`/${entry.name}`, 'latin1')]));
  rmSync(file, { recursive: true, force: true });
}
