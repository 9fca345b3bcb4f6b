// Bundles the command into dist/. Loading a few files, not several hundred, halves the start-up of every command.
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { 'cli/main': 'cli/main.ts', 'index-worker': 'memory/index/analysis/worker.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // These find native code or WebAssembly beside themselves, or are large and loaded only when a run needs them.
  external: ['better-sqlite3', 'web-tree-sitter', '@vscode/*', '@qdrant/*', '@pydantic/*'],
  // jsonc-parser's main file is a UMD wrapper that cannot be bundled.
  mainFields: ['module', 'main'],
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
chmodSync('dist/cli/main.js', 0o755);
