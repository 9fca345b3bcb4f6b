import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { groupBy } from '../../../config/group-by.ts';
import { trialsFolder } from '../../../jobs/fleet/mirror/copy-terms.ts';
import { hasCopies } from '../../../jobs/recovery/copies.ts';
import { indexLock } from '../../../memory/index/indexer.ts';
import { stopFor } from '../../../shapes/run.ts';
import type { Store } from '../../../store/store.ts';
import type { TrialRepositoryRow } from '../../../store/tables/evals/trial-repositories.ts';
import { removeAll } from '../../../workspace/git/files/folders.ts';
import { openRepository } from '../../../workspace/git/repository.ts';
import { cachesOf } from '../../../workspace/paths.ts';
import { pruneEnvironments } from '../../../workspace/runtime/environments/environments.ts';
import { Worktree } from '../../../workspace/worktree.ts';
import type { Night } from '../job.ts';

const MOST_EXTRA_FILES = 10_000;
const PRUNED = stopFor('cancelled', 'Its eval was left unfinished. Resuming that starts the trial anew.');

/** Removes the repositories of evals that have made none since `cutOff`, and tells how many. Exports need the collected ones. */
export async function pruneTrials({ project: { store, repository }, signal }: Night, cutOff: Date): Promise<number> {
  const copies = await store.trialRepositories.disposable(repository.id);
  const removed = new Set<TrialRepositoryRow>();
  for (const [id, own] of groupBy(copies, ({ evalId }) => evalId)) {
    if (own.some(({ createdAt }) => createdAt >= cutOff.toISOString())) continue;
    const row = await store.evals.row(String(id), [repository.id]);
    if (!(await store.evals.claim(row))) continue;
    try {
      for (const copy of own) {
        signal.throwIfAborted();
        await removeCopy(store, copy);
        removed.add(copy);
      }
      const folder = path.join(await trialsFolder(store), row.id);
      await removeAll(row.purpose === 'collect' ? path.join(folder, 'packs') : folder);
    } finally {
      await store.evals.release(row.id, row.reason);
    }
  }

  if (await hasCopies(store)) return removed.size;
  const inUse = new Set(copies.filter((copy) => !removed.has(copy)).map(({ cacheId }) => cacheId));
  const unused = [...[...removed].map((copy) => copy.cacheId), ...(await overgrownCaches(store, repository.id))];
  for (const cacheId of new Set(unused)) {
    if (!inUse.has(cacheId)) await clearCaches(store, cacheId);
  }
  return removed.size;
}

/** Episodes and scores leave no row by which their caches would go, and every answer adds to the index. */
export async function cachesOfCopies(store: Store, originId: number): Promise<number[]> {
  const names = await readdir(path.dirname(cachesOf(store.home, originId))).catch(() => []);
  return names.map(Number).filter((id) => id > 0 && store.repositories.row(id)?.originId === originId);
}

async function overgrownCaches(store: Store, originId: number): Promise<number[]> {
  const sizeOf = async (id: number) => (await store.cache.indexedBlobs.liveKeys(id)).length;
  const most = (await sizeOf(originId)) + MOST_EXTRA_FILES;
  const overgrown: number[] = [];
  for (const id of await cachesOfCopies(store, originId)) if ((await sizeOf(id)) > most) overgrown.push(id);
  return overgrown;
}

async function removeCopy(store: Store, { id, path: folder, runId }: TrialRepositoryRow): Promise<void> {
  if (runId) {
    const repository = await openRepository(store, folder);
    for (const name of [runId, ...(await store.rivals.of(runId)).map(({ worktree }) => worktree)]) {
      await (await Worktree.at(repository, store.home, name)).remove();
    }
    if (await store.runs.isUnderWay(runId)) await store.queue.release(runId, PRUNED);
    await store.leftovers.dropCheckpoints([runId]);
    await store.leftovers.dropTokenEvents([runId], new Date());
  }
  await removeAll(folder);
  await store.trialRepositories.markPruned(id);
}

export async function clearCaches(store: Store, cacheId: number): Promise<void> {
  await store.exclusively(indexLock(cacheId), async () => {
    await store.cache.indexedBlobs.clear(cacheId);
    await store.cache.indexedCommits.clear(cacheId);
    await store.cache.vectors.clear(cacheId, '');
  });
  await pruneEnvironments(cachesOf(store.home, cacheId), 0);
  await store.cache.baselines.trim(cacheId, { keep: 0, limit: -1 });
}
