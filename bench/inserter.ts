import { sql } from 'drizzle-orm';
import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import type { Database } from '../store/database.ts';

/** Inserts a row and gives its rowid. Each table's statement is prepared once, so its rows must have the same columns. */
export function inserter(db: Database) {
  const statements = new Map<
    SQLiteTable,
    { run(row: Record<string, unknown>): { lastInsertRowid: number | bigint } }
  >();
  return <Table extends SQLiteTable>(table: Table, row: Table['$inferInsert']): number => {
    const placeholders = () => Object.fromEntries(Object.keys(row).map((name) => [name, sql.placeholder(name)]));
    const statement = statements.get(table) ?? db.insert<SQLiteTable>(table).values(placeholders()).prepare();
    statements.set(table, statement);
    return Number(statement.run(row).lastInsertRowid);
  };
}
