import type { Database } from '../database.ts';

export function evalTable(_db: Database) {
  return {};
}
