import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/onnx/*.test.ts'],
    // The first run installs the runtime and downloads a model.
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
});
