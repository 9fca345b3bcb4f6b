// Imports run down this list, never up. Biome's noImportCycles finds the circles within a folder.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const LAYERS = [
  'cli',
  'library',
  'api',
  'scripts',
  'evals',
  'graph',
  'agents',
  'memory',
  'rewards',
  'models',
  'workspace',
  'store',
  'config',
];
const SPECIFIER = /(?:from|import)\s*\(?\s*'([^']+)'/g;
const SQL_LIBRARY = /^(better-sqlite3|drizzle-orm)/;

function faultsIn(file: string, layer: string): string[] {
  const specifiers = [...readFileSync(file, 'utf8').matchAll(SPECIFIER)].map(([, specifier = '']) => specifier);
  return specifiers.flatMap((specifier) => {
    if (SQL_LIBRARY.test(specifier) && layer !== 'store')
      return [`${file} imports ${specifier}, but all SQL belongs in store/.`];
    if (!specifier.startsWith('.') || !specifier.endsWith('.ts')) return [];
    const [target = ''] = path.join(path.dirname(file), specifier).split(path.sep);
    return LAYERS.indexOf(target) >= LAYERS.indexOf(layer)
      ? []
      : [`${file} imports ${specifier}, which is not below ${layer}/.`];
  });
}

const folders = readdirSync('.');
const faults = LAYERS.filter((layer) => folders.includes(layer)).flatMap((layer) =>
  readdirSync(layer, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts'))
    .flatMap((file) => faultsIn(path.join(layer, file), layer)),
);

console.log(faults.join('\n') || 'Imports run down the layers.');
process.exitCode = faults.length > 0 ? 1 : 0;
