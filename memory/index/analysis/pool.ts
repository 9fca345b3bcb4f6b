import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../../config/package-file.ts';
import { type Analysis, type AnalysisTask, analyse } from './analyse.ts';

/** Analyses one batch at a time. */
export interface Lane {
  analyse(tasks: AnalysisTask[]): Promise<Analysis[]>;
  close(): Promise<unknown>;
}

/** Starting a thread and loading its grammars takes about as long as analysing this much. */
const BYTES_PER_THREAD = 750_000;
const MOST_THREADS = 8;
const LEAST_HEAP_MB = 200;
/** Above what the syntax tree of the densest code takes. */
const HEAP_PER_SOURCE_BYTE = 300;
/** A thread runs the built worker, which the TypeScript sources, as unit tests run them, cannot count on. */
const CAN_USE_THREADS = import.meta.url.endsWith('.js');

/** As many lanes as are worth having for files of these sizes. */
export function openLanes(sizes: number[]): Lane[] {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  const threads = Math.min(Math.floor(bytes / BYTES_PER_THREAD), availableParallelism(), MOST_THREADS);
  if (threads < 2 || !CAN_USE_THREADS) return [{ analyse: analyseAll, close: async () => {} }];
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  return Array.from({ length: threads }, () => openThread(LEAST_HEAP_MB + (HEAP_PER_SOURCE_BYTE * largest) / 2 ** 20));
}

export async function analyseAll(tasks: AnalysisTask[]): Promise<Analysis[]> {
  const analyses: Analysis[] = [];
  for (const task of tasks) analyses.push(await analyse(task));
  return analyses;
}

function openThread(heapMb: number): Lane {
  // V8 lets garbage pile up in proportion to the heap's limit, which by default is gigabytes.
  const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: heapMb };
  const worker = new Worker(packageFile('dist', 'index-worker.js'), { resourceLimits });
  return {
    async analyse(tasks) {
      worker.postMessage(tasks);
      const [analyses] = await once(worker, 'message');
      return analyses;
    },
    close: () => worker.terminate(),
  };
}
