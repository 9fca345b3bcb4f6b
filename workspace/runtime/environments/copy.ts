// A worktree's private copy of a prepared environment. To copy a node_modules takes seconds, so a used copy is kept as
// a spare: all that has changed in it is deleted, and the next worktree takes it by renaming, and fills the gaps.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { readdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { removeAll } from '../../git/files/folders.ts';
import { folderOf, foldersOf, locate, type RawName } from '../../git/files/names.ts';
import { entryAt } from '../../paths.ts';
import { fromRaw, toRaw } from '../../raw-text.ts';
import type { Worktree } from '../../worktree.ts';
import { deleteUnlisted, type Inventory, signAt } from '../inventory.ts';

/** What one set-up made. Its files are in `folder`/files, where no command ever comes. */
export interface Environment {
  folder: string;
  /** The topmost files and folders. */
  entries: RawName[];
  /** All of them, each folder before what it holds. */
  names: RawName[];
  /** The end of the path of the worktree that it was made in, and the scripts and links that name that. */
  madeIn: string;
  mentions: RawName[];
}

/** What a worktree has to give back. */
interface Loan {
  folder: string;
  entries: RawName[];
  inventory: [RawName, string][];
}

const MOST_SPARES = 3;
const FILES_PER_TURN = 200;
const LOAN = 'environment.json';

/** Only this differs between two worktrees, and it needs no quoting or escaping wherever a path is written. */
export function placeOf({ root }: Worktree): string {
  return toRaw(path.relative(path.join(root, '..', '..'), root));
}

/** Whether nothing is in the environment's place, and no link on the way there. */
export function hasRoomFor({ entries }: Environment, { root }: Worktree): boolean {
  return entries.every((entry) => isReachable(root, entry) && !entryAt(path.join(root, fromRaw(entry))));
}

/** Puts the environment into a worktree that has room for it, or holds `intact` of it already. Git is not involved. */
export async function furnish(environment: Environment, worktree: Worktree, intact?: Inventory): Promise<Inventory> {
  const { folder, entries, names, madeIn } = environment;
  await worktree.exclude(entries);
  const present = intact ?? (await takeSpare(environment, worktree));
  const [mentions, here] = [new Set(environment.mentions), placeOf(worktree)];
  const relocate = (bytes: Buffer) => Buffer.from(bytes.toString('latin1').replaceAll(madeIn, here), 'latin1');

  const inventory: Inventory = new Map();
  makeParents(worktree.root, entries);
  let copies = 0;
  for (const name of names) {
    const sign = mentions.has(name) ? undefined : present.get(name);
    if (!sign) {
      if (copies++ % FILES_PER_TURN === 0) await nextTurn();
      const to = locate(worktree.root, name);
      if (present.has(name)) fs.rmSync(to);
      copyEntry(locate(path.join(folder, 'files'), name), to, mentions.has(name) ? relocate : undefined);
    }
    inventory.set(name, sign ?? signAt(worktree.root, name));
  }
  await noteLoan(environment, worktree, inventory);
  return inventory;
}

export async function noteLoan({ folder, entries }: Environment, worktree: Worktree, inventory: Inventory) {
  // The sign of a file that is linked from a package store could be forged.
  const own = [...inventory].filter(([, sign]) => !sign.startsWith('shared'));
  await writeFile(path.join(worktree.stateFolder, LOAN), JSON.stringify({ folder, entries, inventory: own }));
}

/** Copies a file, a link or an empty folder. `change` rewrites a file's content, or a link's target. */
export function copyEntry(from: Buffer, to: Buffer, change?: (bytes: Buffer) => Buffer): void {
  const found = fs.lstatSync(from);
  if (found.isDirectory()) fs.mkdirSync(to, { recursive: true, mode: found.mode | 0o700 });
  else if (found.isSymbolicLink()) fs.symlinkSync((change ?? Buffer.from)(fs.readlinkSync(from, 'buffer')), to);
  else if (change) fs.writeFileSync(to, change(fs.readFileSync(from)), { mode: found.mode, flag: 'wx' });
  else {
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
    // Python's bytecode, for one, holds the time of its source.
    fs.utimesSync(to, found.atimeMs / 1000, found.mtimeMs / 1000);
  }
}

/** Keeps as a spare what is untouched of a worktree's copy. For a worktree that is about to go, and whose work is kept. */
export async function giveBack(worktree: Worktree): Promise<void> {
  const spare = path.join(worktree.stateFolder, 'spare');
  try {
    const { folder, entries, inventory }: Loan = await readJson(path.join(worktree.stateFolder, LOAN));
    if (entries.length === 0 || (await sparesIn(folder)).length >= MOST_SPARES) return;
    await removeAll(spare);
    const files = path.join(spare, 'files');
    const moved = await moveEntries(entries, { from: worktree.root, to: files });
    const intact = await deleteUnlisted(new Map(inventory), { root: files, entries: moved });
    await writeFile(path.join(spare, 'inventory.json'), JSON.stringify([...intact]));
    await rename(spare, path.join(folder, `spare-${randomUUID()}`));
  } catch {
    // It had no copy, or its environment has been pruned since.
  }
}

export async function sparesIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => name.startsWith('spare-')).map((name) => path.join(folder, name));
}

/** Gives what the worktree has got by it. Renaming a spare is what makes it one worktree's alone. */
async function takeSpare({ folder, entries }: Environment, worktree: Worktree): Promise<Inventory> {
  const own = path.join(worktree.stateFolder, 'spare');
  await removeAll(own);
  for (const spare of await sparesIn(folder)) {
    if (
      !(await rename(spare, own).then(
        () => true,
        () => false,
      ))
    )
      continue;
    await moveEntries(entries, { from: path.join(own, 'files'), to: worktree.root });
    return new Map(await readJson(path.join(own, 'inventory.json')));
  }
  return new Map();
}

/** Only folders are moved, since a file's sign would not outlast it. Gives those that were there. */
async function moveEntries(entries: RawName[], { from, to }: { from: string; to: string }): Promise<RawName[]> {
  const folders = entries.filter(
    (entry) => isReachable(from, entry) && entryAt(path.join(from, fromRaw(entry)))?.isDirectory(),
  );
  makeParents(to, folders);
  for (const entry of folders) await rename(locate(from, entry), locate(to, entry));
  return folders;
}

export function makeParents(root: string, entries: RawName[]): void {
  for (const folder of new Set(['', ...entries.map(folderOf)])) fs.mkdirSync(locate(root, folder), { recursive: true });
}

function isReachable(root: string, entry: RawName): boolean {
  return foldersOf(fromRaw(entry)).every((folder) => entryAt(path.resolve(root, folder))?.isDirectory() !== false);
}

export async function readJson<T>(file: string): Promise<T> {
  return JSON.parse(await readFile(file, 'utf8'));
}
