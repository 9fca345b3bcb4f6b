import type { Database } from '../database.ts';

export function outcomeTable(_db: Database) {
  return {};
}
