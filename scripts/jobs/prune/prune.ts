import { setImmediate as breathe } from 'node:timers/promises';
import { DAY_MS } from '../../../config/time.ts';
import { plural } from '../../../config/words.ts';
import type { Job, Night } from '../job.ts';
import { pruneIndex } from './index-entries.ts';
import { pruneTrials } from './trials.ts';
import { pruneWorktrees } from './worktrees.ts';

const RUNS_AT_ONCE = 25;
const CHECK_RESULTS = { keep: 1000, limit: 100 };

/** Deletes what can be made again or is of no more use. Never the record. */
export const prune: Job = async (night) => {
  const cutOff = new Date(night.now.getTime() - night.project.settings.nightly.keepDays * DAY_MS);
  const counts = {
    worktrees: await pruneWorktrees(night),
    ...(await pruneRuns(night, cutOff)),
    trials: await pruneTrials(night, cutOff),
    checkResults: await pruneCheckResults(night),
    indexEntries: await pruneIndex(night, cutOff),
  };
  const removed = [
    plural(counts.worktrees, 'worktree'),
    plural(counts.checkpoints, 'checkpoint'),
    plural(counts.tokenEvents, 'token event'),
    plural(counts.trials, 'trial folder'),
    plural(counts.checkResults, 'check result'),
    plural(counts.indexEntries, 'index entry', 'index entries'),
  ].filter((words) => !words.startsWith('0 '));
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
    await breathe(undefined, { signal });
  }
  return counts;
}

async function pruneCheckResults({ project: { store, repository }, signal }: Night): Promise<number> {
  let total = 0;
  for (;;) {
    const removed = await store.baselines.trim(repository.id, CHECK_RESULTS);
    if (removed === 0) return total;
    total += removed;
    await breathe(undefined, { signal });
  }
}
