import { Problem } from '../../config/problem.ts';
import { applyHunks } from './apply-hunks.ts';
import type { Draft } from './editor.ts';
import { parseUnified } from './parse-unified.ts';
import { parseV4a, V4A_FILE_HEADER } from './parse-v4a.ts';
import type { FilePatch } from './patch.ts';

/** Works a V4A patch or a unified diff into `draft`. */
export async function planPatch(draft: Draft, diff: string): Promise<void> {
  for (const patch of parsePatch(diff)) {
    if (patch.action === 'delete') {
      await draft.delete(patch.path);
    } else if (patch.action === 'add') {
      await requireFree(draft, patch.path);
      await draft.write(patch.path, applyHunks('', patch));
    } else {
      const raw = applyHunks(await draft.read(patch.path), patch);
      if (!patch.moveTo) await draft.write(patch.path, raw);
      else {
        await requireFree(draft, patch.moveTo);
        await draft.move(patch.path, patch.moveTo, raw);
      }
    }
  }
}

function parsePatch(diff: string): FilePatch[] {
  const lines = diff.replace(/\n```\s*$/, '').split(/\r?\n/);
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
