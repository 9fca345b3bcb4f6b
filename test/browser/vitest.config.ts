import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/browser/*.spec.ts'],
    // A worker keeps one Chromium for all its files.
    isolate: false,
    maxWorkers: 2,
    testTimeout: 120_000,
  },
});
