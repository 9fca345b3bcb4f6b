import { chmod, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { readTextFile } from '../../config/text-file.ts';
import { type Change, createDraft, type Draft, type DraftOptions } from './draft.ts';

interface Journal {
  callId: string;
  changes: [file: string, change: Change][];
}

export type Editor = (callId: string, plan: (draft: Draft) => Promise<void>) => Promise<string>;

/**
 * Applies edits whole or not at all, and exactly once. An edit is planned in memory and journalled before any file
 * changes, so a call replayed after a crash writes the same bytes instead of editing its own result.
 */
export function createEditor(options: DraftOptions): Editor {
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
