import { setImmediate } from 'node:timers/promises';
import { batchesOf } from '../../../config/batches.ts';
import { targetOf } from '../../../graph/workspace.ts';
import type { Project } from '../../../jobs/project.ts';
import { listCommits } from '../../../memory/history/log.ts';
import { ANALYSIS_VERSION } from '../../../memory/index/analysis/analyse.ts';
import { indexLock } from '../../../memory/index/indexer.ts';
import { openSpaces } from '../../../memory/index/spaces.ts';
import { openVectors } from '../../../memory/vectors/open.ts';
import { findCommit } from '../../../workspace/git/refs.ts';
import { workingTree } from '../../../workspace/git/uncommitted.ts';
import type { Night } from '../job.ts';

/** Far longer than any review reads from one view. */
const GRACE_MS = 3_600_000;
const ENTRIES_AT_ONCE = 50;

/**
 * Takes out of the index what neither the target, the checkout nor a recent run holds, and tells how much. Reviews
 * read without a lock, so an entry is only retired at first. A later night deletes it, with its vectors.
 */
export async function pruneIndex(night: Night, cutOff: Date): Promise<number> {
  const { store, repository } = night.project;
  const live = await store.cache.indexedBlobs.liveKeys(repository.id);
  const held = await heldObjects(night.project, cutOff, night.signal);
  const unheld = live.filter((key) => !held.has(key.replace(/\..*/, '')) || !key.endsWith(`.${ANALYSIS_VERSION}`));
  await inBatches(night, unheld, (keys) => store.cache.indexedBlobs.retire(repository.id, keys, night.now));
  await deleteExpired(night);
  return unheld.length + (await pruneCommits(night.project));
}

/** Those of rewritten or deleted branches, and those past the limit. A reader that misses one indexes it again. */
async function pruneCommits(project: Project): Promise<number> {
  const { git, id } = project.repository;
  const reached: string[] = [];
  for (const ref of [await targetOf(project), 'HEAD']) {
    const tip = await findCommit(git, ref);
    if (tip) reached.push(...(await listCommits(git, tip)));
  }
  return project.store.cache.indexedCommits.clear(id, reached);
}

async function deleteExpired(night: Night): Promise<void> {
  const { store, repository, env, settings, scrub } = night.project;
  const expired = await store.cache.indexedBlobs.retiredBefore(repository.id, new Date(night.now.getTime() - GRACE_MS));
  if (expired.length === 0) return;

  const vectors = await openVectors(store.cache, repository, env);
  const spaces = await openSpaces({
    vectors,
    embedders: settings.embedders,
    env,
    home: store.home,
    scrub,
    trustsLastSize: true,
  });
  await inBatches(night, expired, async (keys) => {
    // An entry that was indexed again meanwhile has taken the vectors over.
    const revived = await store.cache.indexedBlobs.summaries(repository.id, keys);
    const unused = keys.filter((key) => !revived.has(key));
    for (const space of Object.values(spaces)) await space.vectors.remove(unused);
    await store.cache.indexedBlobs.removeRetired(repository.id, keys);
  });
}

async function inBatches({ project, signal }: Night, keys: string[], work: (batch: string[]) => Promise<void>) {
  for (const batch of batchesOf(keys, ENTRIES_AT_ONCE)) {
    // Whoever is filling the index counts on what was there when it began.
    await project.store.exclusively(indexLock(project.repository.id), () => work(batch));
    await setImmediate(undefined, { signal });
  }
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
