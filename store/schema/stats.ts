import { integer, sqliteTable } from 'drizzle-orm/sqlite-core';
import { json, serial } from './columns.ts';

/**
 * A cache of what the statistics need of each run. Triggers, which only a written migration can describe, delete a
 * run's row when its status, outcome, spans, attempts or rewards change. So a row's id stands for one state of its run.
 */
export const runFacts = sqliteTable('run_facts', {
  id: serial(),
  runSeq: integer().notNull().unique(),
  /** Of the code that worked the facts out. Both are null until it has. */
  version: integer(),
  facts: json<unknown>(),
});
