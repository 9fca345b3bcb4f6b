// Makes a clone runnable: installs dependencies when the lockfile or Node has changed, and builds when any file has.
// Plain JavaScript, because it runs before anything is installed. Its output goes to stderr.
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { run } from './run.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// better-sqlite3 is compiled for one Node ABI, so the ABI is part of what was installed.
const wanted = createHash('sha256')
  .update(readFileSync('package-lock.json'))
  .update(process.versions.modules)
  .digest('hex');
const stamp = 'node_modules/.burnish-installed';

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) {
    console.error('node_modules is a link, and installing would empty the folder that it leads to. Remove the link.');
    process.exit(2);
  }
  console.error('Installing dependencies. Where SQLite has to be compiled, this takes a few minutes.');
  run('npm', ['ci', '--include=dev', '--loglevel=error']);
  writeFileSync(stamp, wanted);
}

const sources = createHash('sha256').update(wanted).update(stateOf('.').join('\n')).digest('hex');
const built = 'dist/.built';

if (!existsSync(built) || readFileSync(built, 'utf8') !== sources) {
  run('node_modules/.bin/tsx', ['dev/build.ts']);
  writeFileSync(built, sources);
}

/**
 * A line for each file that could be a source of the build.
 * @param {string} folder
 * @returns {string[]}
 */
function stateOf(folder) {
  return readdirSync(folder).flatMap((name) => {
    if (/^(\..*|node_modules|dist|__pycache__)$/.test(name)) return [];
    const file = `${folder}/${name}`;
    const stats = lstatSync(file);
    return stats.isDirectory() ? stateOf(file) : `${file} ${stats.size} ${stats.ctimeMs}`;
  });
}
