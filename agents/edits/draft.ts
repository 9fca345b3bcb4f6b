import { lstat, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../../config/problem.ts';
import { REDACTED, type Scrub } from '../../config/secrets.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import type { ProjectFiles } from '../tools/project-files.ts';

/** Files as they will be once an edit is applied. Contents are raw: one character per byte. */
export interface Draft {
  exists(file: string): Promise<boolean>;
  read(file: string): Promise<string>;
  write(file: string, raw: string, mode?: number): Promise<void>;
  move(from: string, to: string, raw: string): Promise<void>;
  delete(file: string): Promise<void>;
}

/** Null content deletes the file. */
export type Change = { raw: string | null; mode?: number };

export interface DraftOptions {
  worktree: Worktree;
  files: ProjectFiles;
  /** Files that may not change. */
  frozen: string[];
  scrub: Scrub;
}

/** A draft that records into `changes`, and refuses whatever could not or should not be written. */
export function createDraft(changes: Map<string, Change>, { worktree, files, frozen, scrub }: DraftOptions): Draft {
  const statOf = (file: string) => stat(path.join(worktree.root, file)).catch(() => undefined);

  async function writable(written: string): Promise<string> {
    const file = await files.resolve(written);
    if (frozen.includes(file)) {
      throw new Problem('invalid', `${file} is an acceptance test and cannot be changed. Make it pass as it is.`);
    }
    const holdsPlanned = [...changes.keys()].some((other) => other.startsWith(`${file}/`));
    if (holdsPlanned || (await statOf(file))?.isDirectory()) {
      throw new Problem('invalid', `${written} is a folder. Name a file.`);
    }
    return file;
  }

  async function exists(written: string): Promise<boolean> {
    const file = await files.resolve(written);
    return changes.has(file) ? changes.get(file)?.raw !== null : (await statOf(file)) !== undefined;
  }

  async function write(written: string, raw: string, mode?: number): Promise<void> {
    const file = await writable(written);
    for (let folder = path.dirname(file); folder !== '.'; folder = path.dirname(folder)) {
      if (changes.has(folder) || (await statOf(folder))?.isFile()) {
        throw new Problem('invalid', `${folder} is a file, so it cannot hold ${file}.`);
      }
    }
    if (await worktree.ignores(file)) {
      throw new Problem('invalid', `git ignores ${file}, so it would be missing from the commit. Choose another path.`);
    }
    if (raw.includes(REDACTED)) await requireSecretsKept(file, raw);
    changes.set(file, { raw, mode: mode ?? changes.get(file)?.mode });
  }

  /** The model read this file with its secrets masked, and must not write the mask back in their place. */
  async function requireSecretsKept(file: string, raw: string): Promise<void> {
    const before = await readFile(path.join(worktree.root, file), 'latin1').catch(() => '');
    const masksIn = (text: string) => text.split(REDACTED).length;
    if (scrub(before) === before || masksIn(raw) <= masksIn(before)) return;
    throw new Problem(
      'invalid',
      `${REDACTED} stands for a secret in ${file} that you cannot see. Use str_replace on the text around it.`,
    );
  }

  async function remove(written: string): Promise<void> {
    if (!(await exists(written))) throw new Problem('invalid', `${written} does not exist.`);
    const file = await writable(written);
    // Paths are resolved through links, so this would remove the file that the link leads to.
    const entry = await lstat(path.resolve(worktree.root, written)).catch(() => undefined);
    if (entry?.isSymbolicLink()) {
      throw new Problem('invalid', `${written} is a link to ${file}. Use run to move or delete a link.`);
    }
    changes.set(file, { raw: null });
  }

  return {
    exists,
    write,
    delete: remove,

    async read(written) {
      const planned = changes.get(await files.resolve(written));
      if (planned?.raw === null) throw new Problem('invalid', `${written} is deleted earlier in this edit.`);
      const raw = planned?.raw ?? (await readFile(await files.existing(written), 'latin1'));
      if (raw.includes('\0'))
        throw new Problem('invalid', `${written} is binary or UTF-16, and cannot be edited as text.`);
      return raw;
    },

    async move(from, to, raw) {
      const mode = (await statOf(await files.resolve(from)))?.mode;
      await remove(from);
      await write(to, raw, mode);
    },
  };
}
