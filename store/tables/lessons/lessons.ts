import { and, desc, eq, inArray, isNull, not } from 'drizzle-orm';
import { Problem } from '../../../config/problem.ts';
import { atomically, type Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import { fromCursor, type Page, type PageQuery, toPage } from '../../page.ts';
import { lessons, lessonUses, runs } from '../../schema.ts';
import type { LessonStatus, LessonUse, StoredLesson } from '../../shapes/lesson.ts';
import {
  addByAgent,
  addByPerson,
  applyEdits,
  type LessonEdits,
  type NewLesson,
  type Retiring,
  retireLessons,
  retireSurplus,
  type Surplus,
} from './edits.ts';
import { activeIn, type LessonRow, lessonRows, toStored } from './rows.ts';

export type { LessonEdits, Surplus };
export type ActiveLesson = LessonRow;

/** What becomes of a lesson that bears on a run. */
export interface Draw {
  lessonId: string;
  inTrial: boolean;
  withheld: boolean;
}

export function lessonTable(db: Database) {
  return {
    /** Newest first. */
    active: async (repositoryId: number): Promise<ActiveLesson[]> => lessonRows(db, activeIn(repositoryId)),

    async list(query: PageQuery & { status?: LessonStatus }): Promise<Page<StoredLesson>> {
      const where = and(fromCursor(query, lessons), query.status && eq(lessons.status, query.status));
      return toPage(lessonRows(db, where, query.limit + 1).map(toStored), query);
    },

    async get(id: string, repositoryIds: number[]): Promise<{ lesson: StoredLesson; repositoryId: number }> {
      const [row] = lessonRows(db, and(eq(lessons.id, id), inArray(lessons.repositoryId, repositoryIds)));
      if (!row) {
        const remedy = '`burnish lessons --all` and GET /v1/lessons list them.';
        throw new Problem('not-found', `No lesson here has the id "${id}". ${remedy}`);
      }
      const { seq: _, ...lesson } = toStored(row);
      return { lesson, repositoryId: row.repositoryId };
    },

    usesOf: async (lessonId: string): Promise<LessonUse[]> =>
      db
        .select({ runId: runs.id, status: runs.status, inTrial: lessonUses.inTrial, withheld: lessonUses.withheld })
        .from(lessonUses)
        .innerJoin(runs, eq(runs.id, lessonUses.runId))
        .where(eq(lessonUses.lessonId, lessonId))
        .orderBy(desc(runs.seq))
        .all(),

    /** Makes these the run's lessons, and returns the draws that hold: on a replay, a lesson keeps its first. */
    noteDraws: async (runId: string, draws: Draw[]): Promise<Draw[]> =>
      atomically(db, () => {
        const ofRun = eq(lessonUses.runId, runId);
        const ids = draws.map((draw) => draw.lessonId);
        db.delete(lessonUses)
          .where(and(ofRun, not(isOneOf(lessonUses.lessonId, ids))))
          .run();
        for (const draw of draws)
          db.insert(lessonUses)
            .values({ ...draw, runId })
            .onConflictDoNothing()
            .run();
        return db.select().from(lessonUses).where(ofRun).all();
      }),

    /** Applies one run's edits together. A text that is already active is not added again, so a replay is harmless. */
    edit: async (run: { id: string; repositoryId: number }, edits: LessonEdits & { surplus?: Surplus }) =>
      atomically(db, () => applyEdits(db, run, edits)),

    add: async (lesson: NewLesson, source: 'person' | 'agent'): Promise<string> =>
      atomically(db, () => (source === 'agent' ? addByAgent : addByPerson)(db, lesson)),

    retire: async (retiring: Retiring): Promise<string[]> => retireLessons(db, retiring),

    retireSurplus: async (repositoryId: number, surplus: Surplus): Promise<string[]> =>
      atomically(db, () => retireSurplus(db, repositoryId, surplus)),

    async setPinned(id: string, pinned: boolean) {
      db.update(lessons).set({ pinned }).where(eq(lessons.id, id)).run();
    },

    async markProposed(ids: string[], at: Date) {
      db.update(lessons)
        .set({ proposedAt: at.toISOString() })
        .where(and(isOneOf(lessons.id, ids), isNull(lessons.proposedAt)))
        .run();
    },
  };
}
