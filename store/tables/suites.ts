import type { Database } from '../database.ts';

export function suiteTable(_db: Database) {
  return {};
}
