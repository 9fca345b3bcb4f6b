import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** The whole-product tests that run again, with each server's work done by a worker. */
const THROUGH_A_WORKER = ['queue', 'attempts', 'stops', 'candidates', 'approval', 'episodes'];

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/fleet/*.test.ts', ...THROUGH_A_WORKER.map((name) => `test/${name}.test.ts`)],
    setupFiles: 'test/fleet/each-file.ts',
    // A coordinator takes a request that no worker can run yet, and says why it waits. faults.test.ts has that.
    testNamePattern: /^(?!.*(with no sandbox|a check that cannot start))/,
    maxWorkers: 3,
    isolate: false,
    // Tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
