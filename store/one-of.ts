import { type Column, type SQL, sql } from 'drizzle-orm';

/** `IN` for a list of any length: one JSON parameter, where one per value would pass SQLite's limit. */
export function isOneOf(column: Column, values: Iterable<string>): SQL {
  return sql`${column} in (select value from json_each(${JSON.stringify([...values])}))`;
}
