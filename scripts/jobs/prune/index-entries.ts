import { setImmediate as breathe } from 'node:timers/promises';
import type { Project } from '../../../graph/project.ts';
import { targetOf } from '../../../graph/target.ts';
import { ANALYSIS_VERSION } from '../../../memory/index/analysis/analyse.ts';
import { findCommit } from '../../../workspace/git/refs.ts';
import { workingTree } from '../../../workspace/git/uncommitted.ts';
import type { Night } from '../job.ts';

/** Far longer than any review reads from one view. */
const GRACE_MS = 3_600_000;
const ENTRIES_AT_ONCE = 50;

/**
 * Takes out of the index what neither the target, the checkout nor a recent run holds. Reviews read without a lock,
 * so an entry is only retired at first, and deleted by a later night.
 */
export async function pruneIndex({ project, now, signal }: Night, cutOff: Date): Promise<number> {
  const { store, repository } = project;
  const { live, expired } = await store.indexedBlobs.census(repository.id, new Date(now.getTime() - GRACE_MS));
  const held = await heldObjects(project, cutOff, signal);
  const unheld = live.filter((key) => !held.has(key.replace(/\..*/, '')) || !key.endsWith(`.${ANALYSIS_VERSION}`));

  async function inBatches(keys: string[], work: (batch: string[]) => Promise<number>): Promise<number> {
    let total = 0;
    for (let start = 0; start < keys.length; start += ENTRIES_AT_ONCE) {
      // Whoever is filling the index counts on the entries that were there when it began.
      total += await store.exclusively(`index-${repository.id}`, () =>
        work(keys.slice(start, start + ENTRIES_AT_ONCE)),
      );
      await breathe(undefined, { signal });
    }
    return total;
  }

  await inBatches(expired, (keys) => store.indexedBlobs.remove(repository.id, keys));
  return inBatches(unheld, (keys) => store.indexedBlobs.retire(repository.id, keys, now));
}

async function heldObjects(project: Project, cutOff: Date, signal: AbortSignal): Promise<Set<string>> {
  const { store, repository } = project;
  const { git } = repository;
  const roots = [
    await findCommit(git, await targetOf(project)),
    await findCommit(git, 'HEAD'),
    await workingTree(repository),
    ...(await store.leftovers.recentObjects(repository.id, cutOff)),
  ];
  const objects = await git.text(
    ['rev-list', '--objects', '--no-walk', '--no-object-names', '--missing=allow-any', '--ignore-missing', '--stdin'],
    { input: `${roots.filter(Boolean).join('\n')}\n`, signal },
  );
  return new Set(objects.split('\n'));
}
