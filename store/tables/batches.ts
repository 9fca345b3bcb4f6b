import type { Database } from '../database.ts';

export function batchTable(_db: Database) {
  return {};
}
