import type { Database } from '../../database.ts';

export function datasetTable(_db: Database) {
  return {};
}
