import { Command } from '@langchain/langgraph';
import { messageOf, Problem } from '../config/problem.ts';
import { keepTracesLocal } from '../models/telemetry.ts';
import type { Stop } from '../store/shapes/run.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { openRepository } from '../workspace/git/repository.ts';
import { Worktree } from '../workspace/worktree.ts';
import { createContext, type RunContext } from './context.ts';
import { CANCELLATION, SHUTDOWN, watchRun } from './interruptions.ts';
import { buildPipeline } from './pipeline.ts';
import { type Host, openProject } from './project.ts';
import { CANCELLED } from './requests.ts';
import type { State } from './state.ts';
import { keepWork } from './work.ts';

/** Takes a run that this process has claimed to its next stop, keeps its work, and clears its worktree away. */
export async function executeRun(host: Host, run: RunRow, shutdown?: AbortSignal): Promise<void> {
  const { store } = host;
  const root = (await store.runs.get(run.id)).repo;
  const repository = await openRepository(store, root);
  const worktree = await Worktree.at(repository, store.home, run.id);
  const { signal, stop: stopWatching } = await watchRun(store, run.id, shutdown);

  let stop: Stop;
  try {
    await worktree.recover();
    stop = await runPipeline(await createContext(await openProject(host, root), { run, worktree, signal }));
  } catch (error) {
    if (signal.reason === SHUTDOWN) return;
    stop = signal.reason === CANCELLATION ? CANCELLED : failure(error);
  } finally {
    stopWatching();
  }

  try {
    if (worktree.isReady) await keepWork({ store, runId: run.id, repository, worktree });
    await worktree.remove();
  } catch (error) {
    await store.events.add(run.id, {
      type: 'warning',
      text: `The worktree stays at ${worktree.root}. ${messageOf(error)}`,
    });
  }
  await store.queue.release(run.id, stop);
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
  const isAtRest = checkpoint.next.length === 0 || saved.asking;
  if (isTakenOver && isAtRest && saved.stop) return saved.stop;

  let input: Parameters<typeof pipeline.invoke>[0] = { round, stop: null, asking: false };
  if (isTakenOver && !isAtRest && worktree.isReady) input = null;
  else if (checkpoint.tasks.some((task) => task.interrupts.length > 0)) input = new Command({ resume: round });

  const { stop } = await pipeline.invoke(input, config);
  if (!stop) throw new Error('The pipeline ended without saying why.');
  return stop;
}

function failure(error: unknown): Stop {
  if (error instanceof Problem) return { status: 'failed', reason: error.message };
  console.error(error);
  return {
    status: 'failed',
    reason: `Unexpected error: ${messageOf(error)}. The log has the details. Send a message to try again.`,
  };
}
