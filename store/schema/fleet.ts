import { blob, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { JobKind, JobResult } from '../../shapes/fleet.ts';
import { flag, json, serial, timestamp } from './columns.ts';
import { repositoryId, runId, runs } from './runs.ts';

/** What is for the fleet to do. Redis holds only these rows' ids, and is refilled from them. */
export const fleetJobs = sqliteTable('fleet_jobs', {
  seq: serial(),
  id: text().notNull().unique(),
  kind: text().$type<JobKind>().notNull(),
  /** The served repository, also for work in a copy of it. */
  repositoryId: repositoryId(),
  priority: integer().notNull(),
  runId: text()
    .unique()
    .references(() => runs.id),
  /** The process that waits for it, and takes it along when it dies. Null for a server's run, which outlives its server. */
  asker: text(),
  /** Raised at each claim. A call under an older number is refused. */
  claim: integer().notNull().default(0),
  /** These four are set while a worker holds it. One that has settled on its worker has left its queue. */
  workerId: text(),
  token: text(),
  queue: text(),
  /** BullMQ's token for the lock. */
  lock: text(),
  /** How many of this claim's writes are stored, so that one which is sent again is not. */
  written: integer().notNull().default(0),
  /** Its last holder went without a word. */
  isOrphan: flag(),
  /** What a job that is no run is to do. */
  errand: json<{ name: string; roots: Record<string, string>; commits: string[]; input: unknown }>(),
  result: json<JobResult>(),
});

export const fleetWorkers = sqliteTable('fleet_workers', {
  id: text().primaryKey(),
  name: text().notNull(),
  token: text().notNull(),
  concurrency: integer().notNull(),
  repositories: json<{ id: number; refusal: string | null; takesErrands: boolean }[]>().notNull(),
  isDraining: flag(),
  joinedAt: timestamp(),
  seenAt: timestamp(),
});

/** A Coder's files as of its last tool result, for a rollout that goes on without its worktree. */
export const savedFiles = sqliteTable(
  'saved_files',
  {
    runId: runId(),
    candidate: integer().notNull(),
    tree: text().notNull(),
    /** The objects that the rollout's commits lack. */
    pack: blob({ mode: 'buffer' }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.candidate] })],
);
