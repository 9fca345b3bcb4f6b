import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { applyChanges, type Changes } from './apply-changes.ts';
import { type Change, createDraft, type Draft, type DraftOptions } from './draft.ts';

interface Journal {
  callId: string;
  changes: Changes;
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
    let changes = journalled(journalFile, callId);
    if (!changes) {
      const planned = new Map<string, Change>();
      await plan(createDraft(planned, options));
      changes = [...planned];
      writeFileSync(`${journalFile}.new`, JSON.stringify({ callId, changes } satisfies Journal));
      // The last journal has served. Renaming over it would make ext4 write the new one out at once.
      rmSync(journalFile, { force: true });
      renameSync(`${journalFile}.new`, journalFile);
    }

    applyChanges(worktree, changes);
    return changes.map(([file, { raw }]) => `${raw === null ? 'Deleted' : 'Wrote'} ${file}.`).join('\n');
  };
}

function journalled(journalFile: string, callId: string): Changes | undefined {
  const text = existsSync(journalFile) ? readFileSync(journalFile, 'utf8') : '';
  if (!text.startsWith(`{"callId":${JSON.stringify(callId)},`)) return undefined;
  const journal: Journal = JSON.parse(text);
  return journal.changes;
}
