import { Command } from '@langchain/langgraph';
import { messageOf, Problem } from '../config/problem.ts';
import { keepTracesLocal } from '../models/telemetry.ts';
import { requireRoom, storageFaultIn } from '../store/faults.ts';
import type { Stop } from '../store/shapes/run.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { createContext, type RunContext } from './context.ts';
import { CANCELLATION, SHUTDOWN, watchRun } from './interruptions.ts';
import { buildPipeline } from './pipeline.ts';
import { type Host, openProject } from './project.ts';
import { mindingRoom } from './recovery/hold-ups.ts';
import { clearAway, openSite, recover, type Site } from './recovery/site.ts';
import { CANCELLED } from './requests.ts';
import type { State } from './state.ts';

/**
 * Takes a run that this process has claimed to its next stop, keeps its work, and clears its worktree away.
 * After a StorageFault the run is as a crash would have left it, and still this process's: call again to go on.
 */
export async function executeRun(host: Host, run: RunRow, shutdown?: AbortSignal): Promise<void> {
  const site = await openSite(host.store, run.id);
  const stop = await work(host, { run, site, shutdown });
  if (stop) await closeRun(site, stop);
  else await host.store.queue.leave(run.id);
}

export async function closeRun(site: Site, stop: Stop): Promise<void> {
  const { store, runId, worktree } = site;
  try {
    await clearAway(site);
  } catch (error) {
    throwStorageFault(site, error);
    await store.events.add(runId, {
      type: 'warning',
      text: `The worktree stays at ${worktree.root}. ${messageOf(error)}`,
    });
  }
  await store.queue.release(runId, stop);
}

/** Undefined when the process is leaving first. */
async function work(
  host: Host,
  { run, site, shutdown }: { run: RunRow; site: Site; shutdown?: AbortSignal },
): Promise<Stop | undefined> {
  const { repository, worktree } = site;
  const { signal, stop: stopWatching } = await watchRun(host.store, run.id, shutdown);
  try {
    await recover(site);
    const project = await openProject({ ...host, store: mindingRoom(site) }, repository.root);
    const context = await createContext(project, { run, worktree, signal });
    // A service that will not stop does not change how the run ended.
    return await runPipeline(context).finally(() => context.runtime.close().catch(console.error));
  } catch (error) {
    if (signal.reason === SHUTDOWN) return undefined;
    if (signal.reason === CANCELLATION) return CANCELLED;
    throwStorageFault(site, error);
    return failure(error);
  } finally {
    stopWatching();
  }
}

async function runPipeline(context: RunContext): Promise<Stop> {
  keepTracesLocal();
  const { store, runId, round, limits, worktree } = context;
  const pipeline = buildPipeline(context, await store.checkpointer());
  const config = {
    configurable: { thread_id: runId },
    // Otherwise a kill can leave a checkpoint that makes an unfinished run look finished.
    durability: 'sync' as const,
    recursionLimit: 3 * limits.attempts + 10,
  };

  const checkpoint = await pipeline.getState(config);
  const saved: Partial<State> = checkpoint.values;
  const isTakenOver = saved.round === round;
  // Not `next`, which is empty too between the storing of a node's result and of the checkpoint after it.
  const isAtRest = checkpoint.tasks.length === 0 || saved.asking;
  if (isTakenOver && isAtRest && saved.stop) return saved.stop;

  let input: Parameters<typeof pipeline.invoke>[0] = { round, stop: null, asking: false };
  if (isTakenOver && !isAtRest && worktree.isReady) input = null;
  else if (checkpoint.tasks.some((task) => task.interrupts.length > 0)) input = new Command({ resume: round });

  const { stop } = await pipeline.invoke(input, config);
  if (!stop) throw new Error('The pipeline ended without saying why.');
  return stop;
}

/** Whatever fails while a disk is full is put down to the disk. */
function throwStorageFault({ store, repository }: Site, error: unknown): void {
  requireRoom(store.home, repository.root);
  const fault = storageFaultIn(error);
  if (fault) throw fault;
}

export function failure(error: unknown): Stop {
  if (error instanceof Problem) return { status: 'failed', reason: error.message };
  console.error(error);
  return {
    status: 'failed',
    reason: `Unexpected error: ${messageOf(error)}. The log has the details. Send a message to try again.`,
  };
}
