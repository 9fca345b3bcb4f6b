import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { copyIfPresent } from './copy.ts';
import type { Git } from './git.ts';

/** Stores the tree that `change` leaves in an index of its own, which starts empty or as a copy of the file `from`. */
export async function buildTree(git: Git, change: (scratch: Git) => Promise<void>, from?: string): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), 'burnish-index-'));
  const index = path.join(folder, 'index');
  try {
    if (from) await copyIfPresent(from, index);
    const scratch = git.with({ GIT_INDEX_FILE: index });
    await change(scratch);
    return await scratch.text(['write-tree']);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
