import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: [
      '**/node_modules/**',
      'dist/**',
      'examples/**',
      'test/agents/**',
      'test/qdrant/**',
      'test/onnx/**',
      'test/package/**',
      'test/sandbox/**',
      'test/train/**',
    ],
    maxWorkers: '100%',
    // Tests start real processes; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
