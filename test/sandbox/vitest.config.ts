import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/sandbox/**/*.test.ts'],
    globalSetup: 'test/sandbox/global-setup.ts',
    maxWorkers: '100%',
    // Grading may have only two slots, and a test that waits for one can be passed over until its time is up.
    maxConcurrency: 2,
    // Tests install packages and start databases; the limit only catches a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
