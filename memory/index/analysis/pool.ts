import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type Analysis, type AnalysisTask, analyse } from './analyse.ts';

/** Analyses one batch at a time. */
export interface Lane {
  analyse(tasks: AnalysisTask[]): Promise<Analysis[]>;
  close(): Promise<unknown>;
}

/** Starting a thread and loading its grammars takes about as long as analysing this much. */
const BYTES_PER_THREAD = 750_000;
const MOST_THREADS = 8;
/** Threads need JavaScript, so the TypeScript sources, as unit tests run them, work without. */
const CAN_USE_THREADS = import.meta.url.endsWith('.js');

/** As many lanes as are worth having for `bytes` of source. */
export function openLanes(bytes: number): Lane[] {
  const threads = Math.min(Math.floor(bytes / BYTES_PER_THREAD), availableParallelism(), MOST_THREADS);
  if (threads < 2 || !CAN_USE_THREADS) return [{ analyse: analyseAll, close: async () => {} }];
  return Array.from({ length: threads }, openThread);
}

export async function analyseAll(tasks: AnalysisTask[]): Promise<Analysis[]> {
  const analyses: Analysis[] = [];
  for (const task of tasks) analyses.push(await analyse(task));
  return analyses;
}

function openThread(): Lane {
  // A small nursery keeps a thread's memory down, at little cost in time.
  const worker = new Worker(new URL('./worker.js', import.meta.url), {
    resourceLimits: { maxYoungGenerationSizeMb: 16 },
  });
  return {
    async analyse(tasks) {
      worker.postMessage(tasks);
      const [analyses] = await once(worker, 'message');
      return analyses;
    },
    close: () => worker.terminate(),
  };
}
