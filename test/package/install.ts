import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLONE = fileURLToPath(new URL('../..', import.meta.url));
const BINDING = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8' });

/** Packs a copy of the sources, so that only what npm builds by itself gets in, and the clone's dist/ is left alone. */
export function pack(folder) {
  const listed = run(CLONE, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  const sources = listed.filter((file) => file && file !== 'node_modules' && existsSync(path.join(CLONE, file)));
  for (const file of sources) cpSync(path.join(CLONE, file), path.join(folder, file));
  symlinkSync(path.join(CLONE, 'node_modules'), path.join(folder, 'node_modules'));
  const [{ filename, files }] = JSON.parse(run(folder, 'npm', 'pack', '--json', '--foreground-scripts=false'));
  return { sources, tarball: path.join(folder, filename), packed: files.map((file) => file.path) };
}

/** Installs as a user would, but for SQLite's binding: compiling that again would take a minute. */
export function install(tarball, folder) {
  mkdirSync(folder);
  writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  run(folder, 'npm', 'install', tarball, '--ignore-scripts', '--prefer-offline', '--no-audit', '--loglevel=error');
  cpSync(path.join(CLONE, BINDING), path.join(folder, BINDING));
}
