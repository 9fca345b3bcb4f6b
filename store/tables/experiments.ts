import type { Database } from '../database.ts';

export function experimentTable(_db: Database) {
  return {};
}
