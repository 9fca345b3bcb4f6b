import { mkdirSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { type BetterSQLite3Database, drizzle } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { onceEach } from '../config/once-each.ts';
import { packageFile } from '../config/package-file.ts';
import { messageOf, Problem } from '../config/problem.ts';
import { storageFaultIn } from '../config/storage-faults.ts';
import { locksIn } from './locks/file-lock.ts';
import { LOCK_PATIENCE_MS } from './locks/patience.ts';

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

const MIGRATIONS = { migrationsFolder: packageFile('store', 'migrations') };

/** Opens the database in `home`, creating or migrating it as needed. */
export async function openDatabase(home: string): Promise<Database> {
  const file = path.join(home, 'burnish.db');
  try {
    mkdirSync(path.join(home, 'locks'), { recursive: true, mode: 0o700 });
    return await locksIn(home).exclusively('migrations', async () => connect(file));
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw (
      storageFaultIn(error) ??
      new Problem(
        'unavailable',
        `Cannot open ${file}: ${messageOf(error)}. Mend that, or set BURNISH_HOME to a folder that you can write to.`,
        { cause: error },
      )
    );
  }
}

const transactionOf = onceEach((db: Database) => db.$client.transaction((work: () => unknown) => work()));

/** Runs `work` as one transaction. It takes the write lock first, since SQLite will not wait to upgrade a read. */
export function atomically<T>(db: Database, work: () => T): T {
  return transactionOf(db).immediate(work) as T;
}

/** `atomically`, and on the disk before it returns. Other writes outlive the process, but may not outlive a power cut. */
export function durably<T>(db: Database, work: () => T): T {
  db.$client.pragma('synchronous = FULL');
  try {
    return atomically(db, work);
  } finally {
    db.$client.pragma('synchronous = NORMAL');
  }
}

function connect(file: string): Database {
  const client = new Sqlite(file, { timeout: LOCK_PATIENCE_MS });
  // Takes effect on a new file only. Vectors are read in bulk, a page to a system call.
  client.pragma('page_size = 16384');
  client.pragma('journal_mode = WAL');
  client.pragma('synchronous = NORMAL');
  // On macOS a plain fsync leaves the data in the drive's cache.
  client.pragma('fullfsync = ON');
  client.pragma('foreign_keys = ON');
  const db = drizzle({ client, casing: 'snake_case' });
  migrate(db, MIGRATIONS);

  const applied = client.prepare('SELECT count(*) FROM __drizzle_migrations').pluck().get() as number;
  if (applied > readMigrationFiles(MIGRATIONS).length) {
    client.close();
    throw new Problem('unavailable', `${file} was written by a newer Burnish. Update this one to open it.`);
  }
  // From here on, locks/patience.ts does the waiting.
  client.pragma('busy_timeout = 0');
  return db;
}
