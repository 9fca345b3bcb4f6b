// Git and the other tables can rebuild these.

import { blob, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { CheckResult } from '../../shapes/check.ts';
import type { Chunk, ContentExclusion } from '../../shapes/code/chunk.ts';
import { flag, json, serial } from './columns.ts';
import { repositoryId } from './runs.ts';

export const baselines = sqliteTable(
  'baselines',
  { repositoryId: repositoryId(), key: text().notNull(), results: json<CheckResult[]>().notNull() },
  (table) => [primaryKey({ columns: [table.repositoryId, table.key] })],
);

/** Its chunks' keywords are in `chunk_keywords`, a full-text table that only a written migration can describe. */
export const indexedBlobs = sqliteTable(
  'indexed_blobs',
  {
    id: serial(),
    repositoryId: repositoryId(),
    key: text().notNull(),
    exclusion: text().$type<ContentExclusion>(),
    hasErrors: flag(),
    functionCount: integer().notNull(),
    chunkCount: integer().notNull(),
    imports: json<string[]>().notNull(),
    chunks: json<Chunk[]>().notNull(),
  },
  (table) => [uniqueIndex('indexed_blobs_by_key').on(table.repositoryId, table.key)],
);

/** What a commit says and changes. Its hash decides both, so a row is never stale. */
export interface IndexedCommit {
  subject: string;
  /** The distinct terms of its subject, and of the start of its body, joined by spaces. */
  terms: string;
  bodyTerms: string;
  isBot: boolean;
  /** As they were called after it. Empty for a commit that changes too many to say anything of one. */
  files: string[];
  renames: [from: string, to: string][];
}

export const indexedCommits = sqliteTable(
  'indexed_commits',
  { repositoryId: repositoryId(), hash: text().notNull(), facts: json<IndexedCommit>().notNull() },
  (table) => [primaryKey({ columns: [table.repositoryId, table.hash] })],
);

export const vectors = sqliteTable(
  'vectors',
  {
    repositoryId: repositoryId(),
    space: text().notNull(),
    key: text().notNull(),
    count: integer().notNull(),
    dimensions: integer().notNull(),
    /** As `packed-vectors.ts` describes. */
    data: blob({ mode: 'buffer' }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.repositoryId, table.space, table.key] })],
);

/** What this machine has found stored in Qdrant, as `memory/vectors/qdrant/stock.ts` describes. */
export const vectorReceipts = sqliteTable(
  'vector_receipts',
  {
    id: serial(),
    place: text().notNull(),
    epoch: text().notNull(),
    /** How many points the place held at the time. */
    count: integer().notNull(),
    keys: json<string[]>().notNull(),
  },
  (table) => [index('vector_receipts_by_epoch').on(table.place, table.epoch)],
);

/**
 * What the statistics need of each run. Triggers, which only a written migration can describe, delete a
 * run's row when its status, outcome, spans, attempts or rewards change. So a row's id stands for one state of its run.
 */
export const runFacts = sqliteTable('run_facts', {
  id: serial(),
  runSeq: integer().notNull().unique(),
  /** Of the code that worked the facts out. Both are null until it has. */
  version: integer(),
  facts: json<unknown>(),
});
