import { setImmediate } from 'node:timers/promises';
import { DAY_MS } from '../../../config/time.ts';
import { plural } from '../../../config/words.ts';
import { sweep, worktreeNames } from '../../../jobs/recovery/sweep.ts';
import { pruneSpares, sparesOf, USES } from '../../../workspace/git/setup/spares.ts';
import { cachesOf } from '../../../workspace/paths.ts';
import { pruneEnvironments } from '../../../workspace/runtime/environments/environments.ts';
import { endStrays } from '../../../workspace/shell/descendants.ts';
import { Worktree } from '../../../workspace/worktree.ts';
import type { Job, Night } from '../job.ts';
import { pruneIndex } from './index-entries.ts';
import { cachesOfCopies, pruneTrials } from './trials.ts';

const RUNS_AT_ONCE = 25;
const CHECK_RESULTS = { keep: 1000, limit: 100 };

/** Deletes what can be made again or is of no more use. Never the record. */
export const prune: Job = async (night) => {
  const { settings } = night.project;
  const cutOff = new Date(night.now.getTime() - settings.nightly.keepDays * DAY_MS);
  const counts = {
    worktrees: await pruneWorktrees(night),
    ...(await pruneRuns(night, cutOff)),
    trials: await pruneTrials(night, cutOff),
    ...(await pruneCaches(night)),
    indexEntries: await pruneIndex(night, cutOff),
  };
  const kinds: Parameters<typeof plural>[] = [
    [counts.worktrees, 'worktree'],
    [counts.checkpoints, 'checkpoint'],
    [counts.tokenEvents, 'token event'],
    [counts.trials, 'trial folder'],
    [counts.environments, 'prepared environment'],
    [counts.checkResults, 'check result'],
    [counts.indexEntries, 'index entry', 'index entries'],
  ];
  const removed = kinds.filter(([count]) => count > 0).map((kind) => plural(...kind));
  return { summary: `Removed ${removed.join(', ') || 'nothing'}.`, counts };
};

async function pruneRuns({ project: { store, repository }, signal }: Night, cutOff: Date) {
  const counts = { checkpoints: 0, tokenEvents: 0 };
  let seq: number | undefined = 0;
  while (seq !== undefined) {
    const runs = await store.leftovers.runsAfter(repository.id, seq, RUNS_AT_ONCE);
    const ids = runs.map((run) => run.id);
    counts.checkpoints += await store.leftovers.dropCheckpoints(ids);
    counts.tokenEvents += await store.leftovers.dropTokenEvents(ids, cutOff);
    seq = runs.at(-1)?.seq;
    await setImmediate(undefined, { signal });
  }
  return counts;
}

export async function pruneCaches(night: Night) {
  const { store, repository, settings } = night.project;
  const counts = { environments: 0, checkResults: 0 };
  for (const id of [repository.id, ...(await cachesOfCopies(store, repository.id))]) {
    counts.environments += await pruneEnvironments(cachesOf(store.home, id), settings.checks?.keptSetupsMb);
    counts.checkResults += await pruneCheckResults(night, id);
  }
  return counts;
}

async function pruneCheckResults({ project: { store }, signal }: Night, cacheId: number): Promise<number> {
  let total = 0;
  for (;;) {
    const removed = await store.cache.baselines.trim(cacheId, CHECK_RESULTS);
    if (removed === 0) return total;
    total += removed;
    await setImmediate(undefined, { signal });
  }
}

/** Removes the worktrees that dead processes have left, and the spares that are old, and tells how many. */
async function pruneWorktrees({ project, signal }: Night): Promise<number> {
  const { store, repository } = project;
  const before = [...(await worktreeNames(store))];
  await sweep(project);

  // A borrowed worktree is named as the lock that its user holds.
  const borrowed = new RegExp(`^([a-z]+)(-.+)?-${repository.id}$`);
  for (const name of before) {
    signal.throwIfAborted();
    const [, pool] = borrowed.exec(name) ?? [];
    // A rival's name begins with its run's id, and ends with a number too.
    if (!pool || (await store.runs.row(pool).catch(() => undefined))) continue;
    await store.ifFree(name, async () => {
      const worktree = await Worktree.at(repository, store.home, name);
      endStrays(worktree.root);
      await worktree.remove();
    });
  }
  const after = await worktreeNames(store);
  let removed = before.filter((name) => !after.has(name)).length;
  for (const use of USES) removed += await pruneSpares(sparesOf(store.home, repository.id, use));
  return removed;
}
