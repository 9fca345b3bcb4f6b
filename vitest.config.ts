import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: [
      '**/node_modules/**',
      'dist/**',
      'examples/**',
      'test/agents/**',
      'test/fleet/**',
      'test/harbor/**',
      'test/qdrant/**',
      'test/onnx/**',
      'test/package/**',
      'test/sandbox/**',
      'test/train/**',
    ],
    // The extra one uses the time that tests spend waiting for locks and retries.
    maxWorkers: availableParallelism() + 1,
    // A process for each file would load and compile the same modules two hundred times.
    isolate: false,
    setupFiles: 'test/support/each-file.ts',
    // Optimising a grammar takes longer than all the parsing that tests do with it.
    execArgv: ['--liftoff-only'],
    // Tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
