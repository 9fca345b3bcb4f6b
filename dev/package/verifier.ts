import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { GRAMMARS } from '../../workspace/syntax.ts';
import { noticesFor } from './notices.ts';

const GRAMMAR_FOLDER = 'node_modules/@vscode/tree-sitter-wasm/wasm';

/** Packs the verifier of exported tasks with all that it loads, since no package is installed beside it. */
export async function buildVerifier(options: BuildOptions): Promise<void> {
  const folder = mkdtempSync(path.join(tmpdir(), 'burnish-verifier-'));
  try {
    const { metafile } = await build({
      ...options,
      entryPoints: ['features/evals/export/verifier/verify.ts'],
      outfile: path.join(folder, 'verify.mjs'),
      // Without this, a comment names each source by its path on the machine that built it.
      minifyWhitespace: true,
      metafile: true,
    });
    const grammars = GRAMMARS.map((language) => `${GRAMMAR_FOLDER}/tree-sitter-${language}.wasm`);
    for (const file of grammars) cpSync(file, path.join(folder, file));
    cpSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', path.join(folder, 'web-tree-sitter.wasm'));
    // The bundled code finds its version as Burnish's own does.
    const own = { version: manifest.version, imports: { '#package': './package.json' } };
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify(own));
    cpSync('LICENSE', path.join(folder, 'LICENSE'));
    const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
    writeFileSync(path.join(folder, 'THIRD-PARTY-NOTICES.txt'), noticesFor([...bundled, ...grammars]));
    execFileSync('tar', ['--numeric-owner', '-czf', 'dist/verifier.tgz', '-C', folder, '.']);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
