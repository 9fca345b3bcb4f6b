import { sql } from 'drizzle-orm';
import type { Database } from '../../database.ts';

/**
 * Makes one repository of two. What both have, such as a cached result or a commit's score, stays with `from`,
 * which from then on counts as a copy of `into` and is in no list.
 */
export function mergeRepositories(db: Database, { from, into }: { from: number; into: number }): void {
  const inBoth = (table: string, column: string) =>
    sql`repository_id = ${from} and ${sql.identifier(column)} in
      (select ${sql.identifier(column)} from ${sql.identifier(table)} where repository_id = ${into})`;
  // A repository has one night for a date, one ticket for a fault, and one live experiment.
  db.run(sql`update nights set slot = null where ${inBoth('nights', 'slot')} and jobs <> '[]'`);
  db.run(sql`update tickets set key = key || id where ${inBoth('tickets', 'key')}`);
  db.run(sql`update experiments set status = 'ended', ended_at = ${new Date().toISOString()}
    where repository_id = ${from} and status <> 'ended'
      and exists (select 1 from experiments where repository_id = ${into} and status <> 'ended')`);
  db.run(sql`delete from run_facts where run_seq in (select seq from runs where repository_id = ${from})`);

  const tables = db.all<{ name: string }>(sql`
    select name from sqlite_schema as own where type = 'table'
      and exists (select 1 from pragma_foreign_key_list(own.name) where "from" = 'repository_id')`);
  for (const { name } of tables) {
    db.run(sql`update or ignore ${sql.identifier(name)} set repository_id = ${into} where repository_id = ${from}`);
  }
  db.run(sql`update repositories set origin_id = ${into} where origin_id = ${from}`);
  db.run(sql`update repositories set origin_id = ${into}, path = '' where id = ${from}`);
}
