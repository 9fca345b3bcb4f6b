// A worker's worktree dies with it. So the record gets the Coder's files with each result that may have changed them.

import { plural } from '../config/words.ts';
import { addObjects, objectsBeyond } from '../workspace/git/transfer.ts';
import type { SavedFiles } from './record.ts';
import type { Rollout } from './rollout.ts';

type Files = Pick<Rollout, 'spec' | 'record' | 'repository' | 'worktree'>;

const LARGEST_MB = 32;

/** Gives a function that packs the files as they are now. That gives undefined if they are as before, or cannot be saved. */
export function filePacker({ spec, record, repository, worktree }: Files): () => Promise<SavedFiles | undefined> {
  let last: string | undefined;
  let isTold = false;

  async function pack(): Promise<SavedFiles | undefined> {
    const tree = await worktree.snapshot();
    if (tree === last) return undefined;
    last = tree;
    const objects = await objectsBeyond(repository.git, tree, `${spec.base}^{tree}`);
    if (objects.length * 0.75 <= LARGEST_MB * 1024 * 1024) return { tree, objects };
    const text = `The Coder's files have grown by over ${plural(LARGEST_MB, 'megabyte')}. If this worker dies, edits from here on are lost.`;
    if (!isTold) await record.event({ type: 'warning', text });
    isTold = true;
    return undefined;
  }

  // Files that git cannot take are for `finish` to report, when the Coder can mend them.
  return () => pack().catch(() => undefined);
}

/** The tree of the files that were last saved, if they are newer than the rollout's `work`. */
export async function savedTree({ record, repository }: Files): Promise<string | undefined> {
  const saved = await record.savedFiles();
  if (!saved) return undefined;
  await addObjects(repository.git, saved.objects);
  await repository.archive?.provide([saved.tree]);
  return saved.tree;
}

/** For a rollout that stops before it has a worktree again, and is to keep its work all the same. */
export async function restoreSaved(files: Files): Promise<void> {
  const { spec, record, worktree } = files;
  const tree = await savedTree(files);
  if (!tree) return;
  await worktree.create((await record.progress()).tip, spec.base);
  await worktree.restore(tree);
  await worktree.markReady();
}
