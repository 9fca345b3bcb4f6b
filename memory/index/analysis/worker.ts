import { parentPort } from 'node:worker_threads';
import { analyseAll } from './pool.ts';

// A rejection here is unhandled on purpose: it reaches the pool as the worker's error.
parentPort?.on('message', async (tasks) => parentPort?.postMessage(await analyseAll(tasks)));
