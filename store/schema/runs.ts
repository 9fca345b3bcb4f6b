import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { Role } from '../../config/models.ts';
import type { RequestLimits, Settings } from '../../config/settings.ts';
import type { Attempt } from '../../shapes/attempt.ts';
import type { Destinations } from '../../shapes/delivery.ts';
import type { RunEvent } from '../../shapes/event.ts';
import type { Message, ToolDefinition } from '../../shapes/message.ts';
import type { Outcome } from '../../shapes/outcome.ts';
import type { AcceptanceFile, Cause, Status, Stop } from '../../shapes/run.ts';
import type { ErrorClass, Span } from '../../shapes/span.ts';
import type { RunTerms } from '../../shapes/spec.ts';
import { flag, json, now, serial, timestamp } from './columns.ts';

export const repositoryId = () =>
  integer()
    .notNull()
    .references(() => repositories.id);
export const runId = () =>
  text()
    .notNull()
    .references(() => runs.id);

export const repositories = sqliteTable(
  'repositories',
  {
    id: serial(),
    /** Of its first checkout that is still there, or else of its last. */
    path: text().notNull(),
    /** For what is kept under it outside the database: its first path, with an ending if another has had that. */
    name: text().unique(),
    /** Set on a copy that is made for evals: the repository that it serves. Its runs are no part of production. */
    originId: integer(),
  },
  (table) => [index('repositories_by_path').on(table.path)],
);

export const runs = sqliteTable(
  'runs',
  {
    seq: serial(),
    id: text().notNull().unique(),
    repositoryId: repositoryId(),
    status: text().$type<Status>().notNull(),
    /** The one definition of success: a run that has delivered has succeeded, whatever becomes of a follow-up. */
    result: text()
      .$type<Status>()
      .notNull()
      .generatedAlwaysAs(sql`iif("commit" is null, status, 'succeeded')`, { mode: 'virtual' }),
    cause: text().$type<Cause>(),
    reason: text(),
    /** Why the Coder last found nothing to change. A later attempt clears it. */
    answer: text(),
    prompt: text().notNull(),
    base: text().notNull(),
    /** The branch whose tip becomes the base when the run starts; null once the base is fixed. */
    target: text(),
    limits: json<RequestLimits>().notNull(),
    acceptance: json<AcceptanceFile[]>().notNull(),
    allowLostTests: flag(),
    allowCheckChanges: flag(),
    /** The user has asked for debug mode. */
    debug: flag(),
    /** How many Coders try the request. */
    candidates: integer().notNull().default(1),
    /** The one that has asked something, or in the end the one that was chosen. */
    candidate: integer().notNull().default(1),
    branch: text(),
    commit: text(),
    work: text(),
    outcome: json<Partial<Outcome>>().notNull().default({}),
    /** A message that continues a stopped run starts a new round, with fresh budgets. */
    round: integer().notNull().default(1),
    owner: text(),
    cancelRequested: flag(),
    /** A message came while the run was under way, and the Coder has not read it. */
    wake: flag(),
    idempotencyKey: text().unique(),
    fingerprint: text().notNull(),
    /** Null when nothing of the run is to leave this machine. */
    destinations: json<Destinations>(),
    /** The checkout that asked for it, and gets its branch. Null for a trial. */
    checkoutId: integer(),
    createdBy: text(),
    createdAt: timestamp(),
    updatedAt: timestamp().$onUpdateFn(now),
  },
  (table) => [
    index('runs_by_status').on(table.status),
    index('runs_by_repository').on(table.repositoryId),
    index('runs_by_prompt').on(table.repositoryId, table.prompt),
  ],
);

/** Apart from `runs`, which is read far more often. */
export const specs = sqliteTable('specs', {
  runId: runId().primaryKey(),
  terms: json<RunTerms>().notNull(),
  /** As of the request, or of its last message. Null when they are to be read as the run starts. */
  settings: json<Settings>(),
});

/** A run has these rows until the best of its rivals has been chosen and seen to its stop. */
export const rivals = sqliteTable(
  'rivals',
  {
    runId: runId(),
    candidate: integer().notNull(),
    worktree: text().notNull(),
    work: text(),
    /** Null until it has ended. For the chosen one, how the run is to stop. */
    stop: json<Stop>(),
    isChosen: flag(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.candidate] })],
);

export const inbox = sqliteTable(
  'inbox',
  {
    id: serial(),
    runId: runId(),
    text: text().notNull(),
    read: flag(),
    idempotencyKey: text().unique(),
    /** Tells a repeat from another message under the same key. */
    fingerprint: text(),
    createdAt: timestamp(),
  },
  (table) => [index('inbox_by_run').on(table.runId)],
);

export const attempts = sqliteTable(
  'attempts',
  {
    runId: runId(),
    number: integer().notNull(),
    round: integer().notNull(),
    candidate: integer().notNull().default(1),
    commit: text().notNull(),
    parent: text().notNull(),
    summary: text().notNull(),
    accepted: flag(),
    checks: json<Attempt['checks']>().notNull().default({}),
    failedChecks: json<Attempt['failedChecks']>().notNull().default([]),
    lostTests: json<Attempt['lostTests']>().notNull().default([]),
    evasions: json<Attempt['evasions']>().notNull().default([]),
    flaky: json<Attempt['flaky']>().notNull().default([]),
    redAtBase: json<Attempt['redAtBase']>().notNull().default([]),
    frozenChanges: json<Attempt['frozenChanges']>().notNull().default([]),
    proven: integer({ mode: 'boolean' }),
    duplicates: json<Attempt['duplicates']>().notNull().default([]),
    violations: json<Attempt['violations']>().notNull().default([]),
    unmerged: json<Attempt['unmerged']>().notNull().default([]),
    review: json<Attempt['review']>(),
    createdAt: timestamp(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.number] })],
);

export const rewards = sqliteTable(
  'rewards',
  {
    seq: serial(),
    runId: runId(),
    attempt: integer().notNull(),
    total: real().notNull(),
    testsFirstTry: real().notNull(),
    noDuplication: real().notNull(),
    lintClean: real().notNull(),
    penalty: real().notNull(),
    createdAt: timestamp(),
  },
  (table) => [uniqueIndex('rewards_by_attempt').on(table.runId, table.attempt)],
);

export const conversations = sqliteTable(
  'conversations',
  { id: serial(), runId: runId(), name: text().notNull(), tools: json<ToolDefinition[]>().notNull() },
  (table) => [uniqueIndex('conversations_by_run').on(table.runId, table.name)],
);

export const messages = sqliteTable(
  'messages',
  {
    id: serial(),
    conversationId: integer()
      .notNull()
      .references(() => conversations.id),
    /** Names a message that a replayed step must not add twice. */
    key: text(),
    body: json<Message>().notNull(),
  },
  (table) => [uniqueIndex('messages_by_conversation').on(table.conversationId, table.key)],
);

export const events = sqliteTable(
  'events',
  { id: serial(), runId: runId(), event: json<RunEvent>().notNull(), at: timestamp() },
  (table) => [index('events_by_run').on(table.runId)],
);

export const spans = sqliteTable(
  'spans',
  {
    id: serial(),
    runId: runId(),
    round: integer().notNull(),
    candidate: integer().notNull().default(1),
    kind: text().$type<Span['kind']>().notNull(),
    name: text().notNull(),
    agent: text().$type<Role>(),
    startedAt: text().notNull(),
    durationMs: integer().notNull(),
    inputTokens: integer().notNull().default(0),
    cachedTokens: integer().notNull().default(0),
    outputTokens: integer().notNull().default(0),
    costUsd: real(),
    errorClass: text().$type<ErrorClass>(),
    detail: json<Span['detail']>().notNull(),
  },
  (table) => [index('spans_by_run').on(table.runId), index('spans_by_time').on(table.startedAt)],
);
