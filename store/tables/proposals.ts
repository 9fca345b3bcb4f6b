import type { Database } from '../database.ts';

export function proposalTable(_db: Database) {
  return {};
}
