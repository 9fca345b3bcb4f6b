import { Problem } from '../../../config/problem.ts';
import type { Draft } from '../draft.ts';
import { applyHunks } from './apply-hunks.ts';
import { parseUnified } from './parse-unified.ts';
import { parseV4a, V4A_FILE_HEADER } from './parse-v4a.ts';
import type { FilePatch, HunkLine } from './patch.ts';

const HEADER_WITH_CRLF = /(^|\n)(@@( -\d[\d,]* \+\d[\d,]* @@)?|(\*\*\*|diff --git|\+\+\+ b\/)[^\n]*)\r\n/;

/** Works a V4A patch or a unified diff into `draft`. */
export async function planPatch(draft: Draft, diff: string): Promise<void> {
  for (const patch of parsePatch(diff)) {
    if (patch.action === 'delete') await draft.delete(patch.path);
    else if (patch.action === 'add') await add(draft, patch);
    else await update(draft, patch);
  }
}

async function add(draft: Draft, { path, hunks, mode }: FilePatch & { action: 'add' }): Promise<void> {
  await requireFree(draft, path);
  // Models drop the "+" of an empty line, and a new file has no lines to keep.
  const added = hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line): HunkLine => (line.text === '' ? { ...line, mark: '+' } : line)),
  }));
  await draft.write(path, applyHunks('', { path, hunks: added }), mode);
}

async function update(draft: Draft, patch: FilePatch & { action: 'update' }): Promise<void> {
  const { path, moveTo = path, hunks, mode } = patch;
  const changesText = hunks.some((hunk) => hunk.lines.some((line) => line.mark !== ' '));
  if (!changesText && moveTo === path && !mode) {
    throw new Problem('invalid', `The patch changes nothing in ${path}. After "@@", mark lines with "-" and "+".`);
  }

  const raw = applyHunks(await draft.read(path), patch);
  if (moveTo !== path) {
    await requireFree(draft, moveTo);
    await draft.move(path, moveTo);
  }
  await draft.write(moveTo, raw, mode);
}

function parsePatch(diff: string): FilePatch[] {
  // Where even the headers end in CRLF, that is how the patch was saved, and says nothing about its files.
  const lines = diff.replace(/\n```\s*$/, '').split(HEADER_WITH_CRLF.test(diff) ? /\r?\n|\r$/ : '\n');
  const patches = lines.some((line) => V4A_FILE_HEADER.test(line)) ? parseV4a(lines) : parseUnified(lines);
  if (patches.length > 0) return patches;
  throw new Problem(
    'invalid',
    'That is no patch. Send a unified diff, where each file starts with "--- a/PATH", "+++ b/PATH" and "@@", ' +
      'or a V4A patch, where each starts with "*** Update File: PATH".',
  );
}

async function requireFree(draft: Draft, path: string): Promise<void> {
  if (await draft.exists(path)) throw new Problem('invalid', `${path} exists already. Update it instead.`);
}
