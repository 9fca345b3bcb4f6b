// Bundles the command, the library and the dashboard into dist/. Loading a few files, not several hundred, halves the
// start-up of every command.

import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { buildDashboard } from './package/dashboard.ts';
import { noticesFor } from './package/notices.ts';
import { buildVerifier } from './package/verifier.ts';

const FOR_NODE = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // jsonc-parser's main file is a UMD wrapper that cannot be bundled.
  mainFields: ['module', 'main'],
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
} satisfies BuildOptions;

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...FOR_NODE,
  entryPoints: {
    'cli/main': 'cli/main.ts',
    index: 'library/index.ts',
    background: 'jobs/background.ts',
    'git-background': 'workspace/git/background.ts',
    srt: 'workspace/sandbox/srt/main.ts',
    'index-worker': 'memory/index/analysis/worker.ts',
    'guard-matcher': 'memory/guards/matcher/main.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  // Users install only these, which find native code or WebAssembly beside themselves. All else is a devDependency.
  external: Object.keys(manifest.dependencies),
  metafile: true,
});
chmodSync('dist/cli/main.js', 0o755);
await buildVerifier(FOR_NODE);

const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor([...bundled, ...(await buildDashboard())]));
