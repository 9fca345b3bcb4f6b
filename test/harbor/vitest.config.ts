import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/harbor/**/*.test.ts'],
    globalSetup: 'test/harbor/global-setup.ts',
    // Tests start real processes; the limit only catches a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
