import { execFile } from 'node:child_process';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { messageOf, Problem } from '../config/problem.ts';
import { newId } from './ids.ts';

/** Marks a copy that is not finished, and SQLite's files beside it. */
export const PARTIAL = '.partial-';

// Checking a large file takes seconds and cannot be interrupted, so another process does the work.
// The open transaction fixes one moment: without it, every write by another connection restarts the copy.
const COPY_AND_CHECK = `
  const [, library, from, to] = process.argv;
  const Sqlite = require(library);
  const source = new Sqlite(from, { readonly: true, timeout: 15000 });
  source.exec('BEGIN; SELECT count(*) FROM sqlite_master');
  source.backup(to).then(() => {
    source.close();
    const copy = new Sqlite(to);
    copy.pragma('journal_mode = DELETE');
    console.log(copy.pragma('integrity_check(1)', { simple: true }));
    copy.close();
  }).catch((error) => console.log(error.message));`;

/** Copies a database that is in use. `file` ends as a sound copy that only its owner can read, or as it was. */
export async function backUp(database: string, file: string, signal: AbortSignal): Promise<void> {
  const partial = file + PARTIAL + newId();
  const library = createRequire(import.meta.url).resolve('better-sqlite3');
  try {
    await writeFile(partial, '', { mode: 0o600, flag: 'wx' });
    const args = ['--input-type=commonjs', '--eval', COPY_AND_CHECK, library, database, partial];
    const verdict = await promisify(execFile)(process.execPath, args, { signal }).then(
      ({ stdout }) => stdout.trim(),
      (error: Error & { stderr?: string }) => /Error: (.*)/.exec(error.stderr ?? '')?.[1] ?? 'the copying was ended',
    );
    signal.throwIfAborted();
    if (verdict !== 'ok') throw new Error(verdict);
    const handle = await open(partial, 'r+');
    await handle.sync().finally(() => handle.close());
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    signal.throwIfAborted();
    throw new Problem(
      'unavailable',
      `No sound copy of ${database} could be made: ${messageOf(error)}. Earlier backups are kept. ` +
        'Free some space, or restore one of them if the database is damaged.',
      { cause: error },
    );
  }
}
