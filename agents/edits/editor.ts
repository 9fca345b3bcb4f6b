import { chmod, lstat, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../../config/problem.ts';
import { readTextFile } from '../../config/text-file.ts';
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
type Change = { raw: string | null; mode?: number };

interface Journal {
  callId: string;
  changes: [file: string, change: Change][];
}

export type Editor = (callId: string, plan: (draft: Draft) => Promise<void>) => Promise<string>;

/**
 * Applies edits whole or not at all, and exactly once. An edit is planned in memory and journalled before any file
 * changes, so a call replayed after a crash writes the same bytes instead of editing its own result.
 */
export function createEditor(options: { worktree: Worktree; files: ProjectFiles; frozen: string[] }): Editor {
  const { worktree } = options;
  const journalFile = path.join(worktree.stateFolder, 'last-edit.json');

  return async (callId, plan) => {
    let journal: Journal | undefined = JSON.parse((await readTextFile(journalFile)) ?? 'null') ?? undefined;
    if (journal?.callId !== callId) {
      const changes = new Map<string, Change>();
      await plan(createDraft(changes, options));
      journal = { callId, changes: [...changes] };
      await writeFile(`${journalFile}.new`, JSON.stringify(journal));
      await rename(`${journalFile}.new`, journalFile);
    }

    await applyAll(worktree.root, journal.changes);
    return journal.changes.map(([file, { raw }]) => `${raw === null ? 'Deleted' : 'Wrote'} ${file}.`).join('\n');
  };
}

/** When the disk refuses one change, those before it are undone. */
async function applyAll(root: string, changes: Journal['changes']): Promise<void> {
  const undo: Journal['changes'] = [];
  try {
    for (const [file, change] of changes) {
      const target = path.join(root, file);
      const found = await stat(target).catch(() => undefined);
      undo.push([target, found ? { raw: await readFile(target, 'latin1'), mode: found.mode } : { raw: null }]);
      await apply(target, change);
    }
  } catch (error) {
    await Promise.allSettled(undo.map(([target, before]) => apply(target, before)));
    throw error;
  }
}

async function apply(target: string, { raw, mode }: Change): Promise<void> {
  if (raw === null) return rm(target, { force: true });
  await mkdir(path.dirname(target), { recursive: true });
  await writeFile(target, raw, 'latin1');
  if (mode) await chmod(target, mode);
}

function createDraft(
  changes: Map<string, Change>,
  { worktree, files, frozen }: Parameters<typeof createEditor>[0],
): Draft {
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
    changes.set(file, { raw, mode: mode ?? changes.get(file)?.mode });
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
