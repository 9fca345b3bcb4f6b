import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Promotion } from '../shapes/promotion.ts';
import { json, serial, timestamp } from './columns.ts';
import { repositoryId } from './runs.ts';

export const promotions = sqliteTable('promotions', {
  seq: serial(),
  id: text().notNull().unique(),
  repositoryId: repositoryId(),
  source: text().$type<Promotion['source']>().notNull(),
  sourceId: text().notNull(),
  profile: text().notNull(),
  fromVersion: integer().notNull(),
  toVersion: integer().notNull(),
  before: json<Promotion['before']>(),
  after: json<Promotion['after']>().notNull(),
  created: text().$type<Promotion['created']>(),
  evidence: text().notNull(),
  promotedAt: timestamp(),
  rolledBackAt: text(),
});
