import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { Guard } from '../../shapes/learning/guard.ts';
import type { Citation, LessonSource, LessonStatus } from '../../shapes/learning/lesson.ts';
import type { JobRecord } from '../../shapes/learning/night.ts';
import type { Signal } from '../../shapes/learning/signal.ts';
import { flag, json, serial, timestamp } from './columns.ts';
import { repositoryId, runId, runs } from './runs.ts';

export const lessons = sqliteTable(
  'lessons',
  {
    seq: serial(),
    id: text().notNull().unique(),
    repositoryId: repositoryId(),
    runId: text().references(() => runs.id),
    text: text().notNull(),
    status: text().$type<LessonStatus>().notNull().default('active'),
    replacedBy: text(),
    source: text().$type<LessonSource>().notNull().default('run'),
    paths: json<string[]>().notNull().default([]),
    citations: json<Citation[]>().notNull().default([]),
    stale: flag(),
    guard: json<Guard>(),
    pinned: flag(),
    retiredBecause: text(),
    /** When it was first offered for `learnings.md`. */
    proposedAt: text(),
    createdBy: text(),
    createdAt: timestamp(),
  },
  (table) => [index('lessons_by_repository').on(table.repositoryId, table.status)],
);

export const lessonUses = sqliteTable(
  'lesson_uses',
  {
    lessonId: text()
      .notNull()
      .references(() => lessons.id),
    runId: runId(),
    /** Chance decided whether the run saw the lesson, so the run is evidence of its effect. */
    inTrial: flag(),
    withheld: flag(),
  },
  (table) => [primaryKey({ columns: [table.lessonId, table.runId] }), index('lesson_uses_by_run').on(table.runId)],
);

export const signals = sqliteTable(
  'signals',
  {
    id: serial(),
    repositoryId: repositoryId(),
    key: text().notNull(),
    kind: text().$type<Signal['kind']>().notNull(),
    runId: text().references(() => runs.id),
    messageId: integer(),
    at: timestamp(),
    remarks: json<Signal['remarks']>().notNull(),
    change: json<Signal['change']>(),
    stalls: integer().notNull().default(0),
    /** What it has taught. Null while it waits. */
    lessonIds: json<string[]>(),
    /** Who said it, and so is the maker of what it teaches. */
    createdBy: text(),
  },
  (table) => [uniqueIndex('signals_by_key').on(table.repositoryId, table.key), index('signals_by_run').on(table.runId)],
);

export const nights = sqliteTable(
  'nights',
  {
    seq: serial(),
    repositoryId: repositoryId(),
    /** The date that a scheduled night stands for; null for one that someone asked for. */
    slot: text(),
    jobs: json<JobRecord[]>().notNull().default([]),
    startedAt: timestamp(),
    finishedAt: text(),
  },
  (table) => [uniqueIndex('nights_by_slot').on(table.repositoryId, table.slot)],
);
