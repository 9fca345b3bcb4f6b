// The nights run on the coordinator, so a worker prunes its own caches.
import { existsSync, rmSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../../config/problem.ts';
import { Settings } from '../../../config/settings.ts';
import { DAY_MS } from '../../../config/time.ts';
import { environmentOf } from '../../../jobs/fleet/mirror/environment.ts';
import { lastUseOf, lockOf, MIRRORS, STATE_FILE, type Use } from '../../../jobs/fleet/mirror/last-use.ts';
import { type Host, openProject } from '../../../jobs/project.ts';
import { qdrantIn } from '../../../memory/vectors/open.ts';
import type { Store } from '../../../store/store.ts';
import { removeAll } from '../../../workspace/git/files/folders.ts';
import { MIRROR_MARK } from '../../../workspace/git/repository.ts';
import { pruneSpares, sparesOf, USES } from '../../../workspace/git/setup/spares.ts';
import { cachesOf } from '../../../workspace/paths.ts';
import { pruneIndex } from './index-entries.ts';
import { pruneCaches } from './prune.ts';
import { cachesOfCopies, clearCaches, pruneTrials } from './trials.ts';

const UNUSED_MS = 30 * DAY_MS;

/** Safe beside the worker's jobs, in its own process. A fault in one mirror does not keep the others from being pruned. */
export async function pruneWorker(host: Host, signal: AbortSignal, now = new Date()): Promise<void> {
  const { store } = host;
  const folder = path.join(await realpath(store.home), MIRRORS);
  for (const name of await readdir(folder).catch(() => [])) {
    signal.throwIfAborted();
    const root = path.join(folder, name);
    try {
      const use = await store.exclusively(lockOf(root), () => removeIfUnused(store, root, now));
      if (use && existsSync(path.join(root, MIRROR_MARK))) await pruneMirror(host, { root, use, now, signal });
    } catch (error) {
      signal.throwIfAborted();
      console.error(`The caches of ${root} were not pruned. ${messageOf(error)}`);
    }
  }
}

/** Gives the last use of a mirror that stays. */
async function removeIfUnused(store: Store, root: string, now: Date): Promise<Use | undefined> {
  const { at, use } = lastUseOf(root);
  if (now.getTime() - at < UNUSED_MS) return use;
  // A job that comes now finds it gone, and waits for the lock.
  rmSync(path.join(root, STATE_FILE), { force: true });
  const id = await store.repositories.idOf(root);
  for (const cacheId of [...(await cachesOfCopies(store, id)), id]) {
    await clearCaches(store, cacheId);
    await removeAll(cachesOf(store.home, cacheId));
  }
  await removeAll(root);
  return undefined;
}

async function pruneMirror(
  host: Host,
  { root, use, now, signal }: { root: string; use: Use; now: Date; signal: AbortSignal },
) {
  const usual = Settings.parse({});
  // Vectors in Qdrant are the whole fleet's, and other machines may need what this one does not.
  const settings = { ...usual, ...use.settings, ...(qdrantIn(host.env) && { embedders: usual.embedders }) };
  const { QDRANT_URL: _, ...env } = environmentOf({ ...use, settings }, host.env);
  const project = await openProject({ ...host, env }, root, settings);
  const night = { project, now, signal, fetchTarget: async () => [] };
  for (const kind of USES) await pruneSpares(sparesOf(host.store.home, project.repository.id, kind));
  await pruneTrials(night, now);
  await pruneCaches(night);
  await pruneIndex(night, now);
}
