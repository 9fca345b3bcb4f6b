// Writes the library's declarations to dist/types/: those that its entry reaches, and no others.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const SPECIFIER = /(?<=\b(?:from |import\()['"])[^'"]+/g;

const emitted = mkdtempSync(path.join(tmpdir(), 'burnish-types-'));
try {
  // tsc fails for the inner modules whose types have no name, and writes the rest. Only the rest is needed.
  const tsc = spawnSync('node_modules/.bin/tsc', ['-p', 'dev/package', '--outDir', emitted], { encoding: 'utf8' });
  const reached = new Set(['library/index.d.ts']);
  for (const file of reached) {
    if (!existsSync(path.join(emitted, file))) throw new Error(`tsc wrote no ${file}.\n${tsc.stdout}${tsc.stderr}`);
    const text = readFileSync(path.join(emitted, file), 'utf8').replace(SPECIFIER, (specifier) => {
      if (!specifier.startsWith('.'))
        throw new Error(`${file} needs the types of ${specifier}, which users lack. Go through library/records.ts.`);
      reached.add(path.join(path.dirname(file), specifier.replace(/\.ts$/, '.d.ts')));
      return specifier.replace(/\.ts$/, '.js');
    });
    const shipped = path.join('dist', 'types', file);
    mkdirSync(path.dirname(shipped), { recursive: true });
    writeFileSync(shipped, text);
  }
} finally {
  rmSync(emitted, { recursive: true, force: true });
}
