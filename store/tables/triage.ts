import type { Database } from '../database.ts';

export function triageTable(_db: Database) {
  return {};
}
