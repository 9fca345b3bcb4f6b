import type { Database } from '../database.ts';

export function statsTable(_db: Database) {
  return {};
}
