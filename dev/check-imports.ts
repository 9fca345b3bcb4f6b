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
const IMPORT = /^(?:import|export) (type )?(?:[^';]* from )?'([^']+)'/gm;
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

/** The dashboard knows only the HTTP API: from the rest it takes the types of the API's shapes, and no code. */
function faultsInDashboard(file: string): string[] {
  return [...readFileSync(file, 'utf8').matchAll(IMPORT)].flatMap(([, isType, specifier = '']) => {
    const target = path.join(path.dirname(file), specifier);
    if (!specifier.startsWith('.') || target.startsWith('web') || isType) return [];
    return [`${file} imports code from ${specifier}. Outside web/, use \`import type\`.`];
  });
}

function sourcesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
    .map((file) => path.join(folder, file));
}

const faults = [
  ...LAYERS.flatMap((layer) => sourcesIn(layer).flatMap((file) => faultsIn(file, layer))),
  ...sourcesIn('web').flatMap(faultsInDashboard),
];

console.log(faults.join('\n') || 'Imports run down the layers.');
process.exitCode = faults.length > 0 ? 1 : 0;
