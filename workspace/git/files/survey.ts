import type { Dirent } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { codeOf } from '../../../config/problem.ts';
import { fromRaw } from '../../raw-text.ts';
import { permit } from './folders.ts';
import type { IsIgnored } from './ignore-rules.ts';
import { locate, type RawName } from './names.ts';
import type { Tracked } from './tracked.ts';

export interface Survey {
  /** Tracked files that are still there, changed or not. */
  present: RawName[];
  deleted: RawName[];
  untracked: RawName[];
  /** Files and whole folders that no snapshot holds. */
  ignored: RawName[];
}

/** Names that git keeps out of every tree. */
const RESERVED = /^(\.git|git~1)[. ]*$/i;

/**
 * Sorts a worktree's files, and unlocks its folders. Git is not left to look for itself: it would open the
 * repositories that it met, start git inside them with their own configuration, and wait for ever on a FIFO.
 */
export async function survey(root: string, tracked: Tracked, isIgnored: IsIgnored): Promise<Survey> {
  const present = new Set<RawName | undefined>();
  const untracked: RawName[] = [];
  const ignored: RawName[] = [];

  async function visitFolder(folder: RawName): Promise<void> {
    const isKnown = folder === '' || tracked.hasFolder(folder);
    if (!isKnown && isIgnored(fromRaw(folder))) return void ignored.push(folder);
    const entries = await entriesOf(locate(root, folder));
    if (!isKnown && entries.some((entry) => String(entry.name) === '.git')) return void ignored.push(folder);
    await Promise.all(entries.map((entry) => visit(folder, entry)));
  }

  async function visit(folder: RawName, entry: Dirent): Promise<void> {
    const base = Buffer.from(entry.name).toString('latin1');
    const name = folder + base;
    if (name === '.git' || tracked.gitlinks.has(name)) return;

    if (RESERVED.test(base) || (base === '.gitmodules' && entry.isSymbolicLink())) ignored.push(name);
    else if (entry.isDirectory()) await visitFolder(`${name}/`);
    else if (entry.isFile() || entry.isSymbolicLink()) sort(name);
    // Sockets and FIFOs may be a service's, and stay, but for the one that git would open.
    else if (base.toLowerCase() === '.gitattributes') await rm(locate(root, name), { force: true });
  }

  function sort(file: RawName): void {
    const known = tracked.find(file);
    if (known) present.add(known);
    else (isIgnored(fromRaw(file)) ? ignored : untracked).push(file);
  }

  await visitFolder('');
  return {
    present: tracked.files.filter((file) => present.has(file)),
    deleted: tracked.files.filter((file) => !present.has(tracked.find(file))),
    untracked,
    ignored,
  };
}

async function entriesOf(folder: Buffer): Promise<Dirent[]> {
  try {
    await permit(folder, 0o700);
    // Node's types lack this pair of options, with which each name is a Buffer.
    return await readdir(folder, { withFileTypes: true, encoding: 'buffer' as BufferEncoding });
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENAMETOOLONG') return [];
    throw error;
  }
}
