import { sql } from 'drizzle-orm';
import { sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { TokenScope } from '../../shapes/token.ts';
import { json, serial, timestamp } from './columns.ts';

export const tokens = sqliteTable(
  'tokens',
  {
    seq: serial(),
    name: text().notNull(),
    /** SHA-256 of the secret, which is too random to need a salt or a slow hash. */
    hash: text().notNull().unique(),
    scopes: json<TokenScope[]>().notNull(),
    createdAt: timestamp(),
    revokedAt: text(),
  },
  (table) => [uniqueIndex('live_tokens_by_name').on(table.name).where(sql`revoked_at is null`)],
);
