import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Repository } from './repository.ts';
import type { ChangedFile } from './trees.ts';

/** `tree` with each of `files` as it is after its change. */
export async function withBlobs({ git }: Repository, tree: string, files: ChangedFile[]): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), 'burnish-index-'));
  const env = { GIT_INDEX_FILE: path.join(folder, 'index') };
  try {
    await git.text(['read-tree', tree], { env });
    const input = files
      .map(({ path: file, before, after }) => `${after ? '100644' : '0'} ${after ?? before}\t${file}\0`)
      .join('');
    await git.text(['update-index', '-z', '--index-info'], { env, input });
    return await git.text(['write-tree'], { env });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
