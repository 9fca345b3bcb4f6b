import type { Database } from '../database.ts';

export function deliveryTable(_db: Database) {
  return {};
}
