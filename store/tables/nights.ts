import type { Database } from '../database.ts';

export function nightTable(_db: Database) {
  return {};
}
