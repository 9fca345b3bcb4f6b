import { and, desc, eq, isNull, not, sql } from 'drizzle-orm';
import { Problem } from '../../../config/problem.ts';
import {
  fingerprintOf,
  type LessonStatus,
  type LessonUse,
  REQUEST_START,
  type StoredLesson,
} from '../../../shapes/learning/lesson.ts';
import { atomically, type Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import type { Page, PageQuery } from '../../page.ts';
import { lessons, lessonUses, runs } from '../../schema.ts';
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
  twinsOf,
} from './edits.ts';
import { activeIn, type LessonRow, lessonPage, lessonRow, lessonRows, toStored } from './rows.ts';

export type { LessonEdits, Surplus };
export type ActiveLesson = LessonRow;

/** What becomes of a lesson that bears on a run. */
export interface Draw {
  lessonId: string;
  inTrial: boolean;
  withheld: boolean;
}

export type LessonTable = ReturnType<typeof lessonTable>;

export function lessonTable(db: Database) {
  return {
    /** Newest first. */
    active: async (repositoryId: number): Promise<ActiveLesson[]> => lessonRows(db, activeIn(repositoryId)),

    async list(query: PageQuery & { status?: LessonStatus }): Promise<Page<StoredLesson>> {
      return lessonPage(db, query, query.status && eq(lessons.status, query.status));
    },

    async get(id: string, repositoryIds: number[]): Promise<{ lesson: StoredLesson; repositoryId: number }> {
      const row = lessonRow(db, id, repositoryIds);
      const { seq: _, ...lesson } = toStored(row);
      return { lesson, repositoryId: row.repositoryId };
    },

    usesOf: async (lessonId: string, limit = Number.MAX_SAFE_INTEGER): Promise<LessonUse[]> =>
      db
        .select({
          runId: runs.id,
          request: sql<string>`substr(${runs.prompt}, 1, ${REQUEST_START})`,
          status: runs.status,
          inTrial: lessonUses.inTrial,
          withheld: lessonUses.withheld,
          createdAt: runs.createdAt,
        })
        .from(lessonUses)
        .innerJoin(runs, eq(runs.id, lessonUses.runId))
        .where(eq(lessonUses.lessonId, lessonId))
        .orderBy(desc(runs.seq))
        .limit(limit)
        .all(),

    predecessorsOf: async (id: string): Promise<string[]> =>
      db
        .select({ id: lessons.id })
        .from(lessons)
        .where(eq(lessons.replacedBy, id))
        .all()
        .map((row) => row.id),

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

    reword: async (id: string, wording: NewLesson): Promise<string> => atomically(db, () => reword(db, id, wording)),

    restore: async (id: string, restoring: Restoring): Promise<void> =>
      atomically(db, () => restore(db, id, restoring)),

    retire: async (retiring: Retiring): Promise<string[]> => retireLessons(db, retiring),

    retireSurplus: async (repositoryId: number, surplus: Surplus): Promise<string[]> =>
      atomically(db, () => retireSurplus(db, repositoryId, surplus)),

    async amend(id: string, changes: Partial<Pick<StoredLesson, 'paths' | 'citations' | 'stale' | 'guard'>>) {
      db.update(lessons).set(changes).where(eq(lessons.id, id)).run();
    },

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

/** Returns the id of the lesson that now says `text`. Evidence is about words, so other words are another lesson. */
function reword(db: Database, id: string, wording: NewLesson): string {
  const { repositoryId, text } = wording;
  const old = lessonRow(db, id, [repositoryId]);
  if (old.status === 'retired') {
    const twins = twinsOf(db, repositoryId, text);
    const heir = twins.find((twin) => twin.id === old.replacedBy && twin.status === 'active');
    if (heir) return heir.id;
    const remedy = old.replacedBy ? `Edit ${old.replacedBy}, which replaced it.` : 'Add the new words as your own.';
    throw new Problem('conflict', `Lesson ${id} is retired. ${remedy}`);
  }
  if (fingerprintOf(text) === fingerprintOf(old.text)) {
    db.update(lessons).set({ text }).where(eq(lessons.id, id)).run();
    return id;
  }

  // It goes first, so that the new one takes its place in the budget and not a third lesson's.
  retireLessons(db, { repositoryId, ids: [id], because: 'person' });
  const replacedBy = addByPerson(db, wording);
  db.update(lessons).set({ replacedBy }).where(eq(lessons.id, id)).run();
  return replacedBy;
}

interface Restoring {
  repositoryId: number;
  surplus: Surplus;
}

/** Only a person's retirement is undone: the reason for any other still holds, and would retire the lesson again. */
function restore(db: Database, id: string, { repositoryId, surplus }: Restoring): void {
  const { status, retiredBecause, text } = lessonRow(db, id, [repositoryId]);
  if (status === 'active') return;
  const remedy = 'To bring it back, add its text as your own.';
  if (retiredBecause !== 'person') throw new Problem('conflict', `Lesson ${id} was not retired by a person. ${remedy}`);
  const twin = twinsOf(db, repositoryId, text).find((other) => other.status === 'active');
  if (twin) throw new Problem('conflict', `Lesson ${twin.id} says the same, and is active. Retire that one first.`);

  db.update(lessons).set({ status: 'active', retiredBecause: null, replacedBy: null }).where(eq(lessons.id, id)).run();
  if (retireSurplus(db, repositoryId, surplus).includes(id)) {
    throw new Problem('conflict', `Other lessons fill the budget, and leave no room for ${id}. ${remedy}`);
  }
}
