import { setTimeout as sleep } from 'node:timers/promises';
import { executeRun } from './execute.ts';
import type { Host } from './project.ts';

export interface WorkerOptions {
  /** The repositories to take runs from, as of now. */
  repositoryIds(): Promise<number[]>;
  /** The most runs at once. */
  concurrency: number;
}

const POLL_MS = 100;

/** Carries out queued runs, and those whose owner has died, until it is stopped. */
export function startWorker(host: Host, { repositoryIds, concurrency }: WorkerOptions): { stop(): Promise<void> } {
  const shutdown = new AbortController();
  const active = new Set<Promise<void>>();

  async function fill(): Promise<void> {
    while (active.size < concurrency && !shutdown.signal.aborted) {
      const run = await host.store.queue.claim({ repositoryIds: await repositoryIds() });
      if (!run) return;
      const execution = executeRun(host, run, shutdown.signal)
        .catch((error: unknown) =>
          console.error(`Run ${run.id} could not be closed, and resumes at the next start.`, error),
        )
        .finally(() => active.delete(execution));
      active.add(execution);
    }
  }

  async function poll(): Promise<void> {
    while (!shutdown.signal.aborted) {
      await fill().catch((error: unknown) => console.error('The queue could not be read.', error));
      await sleep(POLL_MS);
    }
  }

  const polling = poll();
  return {
    async stop() {
      shutdown.abort();
      await polling;
      await Promise.all(active);
    },
  };
}

/** Sees one run to its stop in this process. While another process owns it, that one does the work. `leave` gives it up unfinished. */
export async function seeThrough(host: Host, runId: string, leave?: AbortSignal): Promise<void> {
  while (!leave?.aborted) {
    const run = await host.store.queue.claim({ runId });
    if (run) await executeRun(host, run, leave);
    else if (await host.store.runs.isUnderWay(runId)) await sleep(POLL_MS);
    else return;
  }
}
