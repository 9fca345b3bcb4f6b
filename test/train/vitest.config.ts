import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/train/**/*.test.ts'],
    globalSetup: 'test/train/global-setup.ts',
    maxWorkers: '100%',
    // Tests start real processes; the limit only catches a hang.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
