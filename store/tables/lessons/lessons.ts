import { and, desc, eq, isNull, or, sql } from 'drizzle-orm';
import { Problem } from '../../../config/problem.ts';
import {
  fingerprintOf,
  type LessonStatus,
  type LessonUse,
  REQUEST_START,
  type StoredLesson,
} from '../../../shapes/learning/lesson.ts';
import { makerOf } from '../../../shapes/maker.ts';
import { atomically, type Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import type { Page, PageQuery } from '../../page.ts';
import { lessons, lessonUses, runs } from '../../schema.ts';
import {
  addByAgent,
  addByPerson,
  type NewLesson,
  type Retiring,
  retireLessons,
  retireSurplus,
  type Surplus,
  twinsOf,
  updateLesson,
} from './edits.ts';
import { activeIn, activeRows, type LessonRow, lessonPage, lessonRow, lessonRows, toStored } from './rows.ts';
import { applyEdits, type LessonEdits } from './teaching.ts';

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
    active: async (repositoryId: number): Promise<ActiveLesson[]> => activeRows(db, repositoryId),

    /** Also those that are proposed or were declined, which come first. */
    activeOrOffered: async (repositoryId: number): Promise<LessonRow[]> => {
      const isOffered = or(eq(lessons.status, 'proposed'), eq(lessons.retiredBecause, 'declined'));
      return [
        ...lessonRows(db, and(eq(lessons.repositoryId, repositoryId), isOffered)),
        ...lessonRows(db, activeIn(repositoryId)),
      ];
    },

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

    /** Adds to the run's lessons, and returns all its draws. A lesson keeps its first. */
    noteDraws: async (runId: string, draws: Draw[]): Promise<Draw[]> =>
      atomically(db, () => {
        for (const draw of draws)
          db.insert(lessonUses)
            .values({ ...draw, runId })
            .onConflictDoNothing()
            .run();
        return db.select().from(lessonUses).where(eq(lessonUses.runId, runId)).all();
      }),

    /** Applies one run's edits together. A text that is already active is not added again, so a replay is harmless. */
    edit: async (run: { id: string; repositoryId: number }, edits: LessonEdits & { surplus?: Surplus }) =>
      atomically(db, () => {
        const createdBy = makerOf('burnish', 'run');
        applyEdits(db, { repositoryId: run.repositoryId, runId: run.id, createdBy, as: 'run', announces: true }, edits);
      }),

    add: async (lesson: NewLesson, source: 'person' | 'agent'): Promise<string> =>
      atomically(db, () => (source === 'agent' ? addByAgent : addByPerson)(db, lesson)),

    reword: async (id: string, wording: NewLesson): Promise<string> => atomically(db, () => reword(db, id, wording)),

    /** Puts a proposed lesson to use. It is a correction, and needs no room in the budget. */
    accept: async (id: string, repositoryId: number): Promise<void> =>
      atomically(db, () => {
        if (lessonRow(db, id, [repositoryId]).status === 'retired')
          throw new Problem('conflict', `Lesson ${id} is retired. Restore it, or add its text as your own.`);
        updateLesson(db, id, { status: 'active' });
      }),

    restore: async (id: string, restoring: Restoring): Promise<void> =>
      atomically(db, () => restore(db, id, restoring)),

    retire: async (retiring: Retiring): Promise<string[]> => atomically(db, () => retireLessons(db, retiring)),

    retireSurplus: async (repositoryId: number, surplus: Surplus): Promise<string[]> =>
      atomically(db, () => retireSurplus(db, repositoryId, surplus)),

    async amend(id: string, changes: Partial<Pick<StoredLesson, 'paths' | 'citations' | 'stale' | 'guard'>>) {
      updateLesson(db, id, changes);
    },

    async setPinned(id: string, pinned: boolean) {
      updateLesson(db, id, { pinned });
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
  const { paths = old.paths, guard = old.guard } = wording;
  if (old.status === 'proposed' || fingerprintOf(text) === fingerprintOf(old.text)) {
    updateLesson(db, id, { text, paths, guard });
    return id;
  }

  // It goes first, so that the new one takes its place in the budget and not a third lesson's.
  retireLessons(db, { repositoryId, ids: [id], because: 'person' });
  const source = old.source === 'correction' ? old.source : 'person';
  const replacedBy = addByPerson(db, { ...wording, paths, guard, citations: old.citations }, source);
  updateLesson(db, id, { replacedBy });
  return replacedBy;
}

interface Restoring {
  repositoryId: number;
  surplus: Surplus;
}

/** Only a person's retirement is undone: the reason for any other still holds, and would retire the lesson again. */
function restore(db: Database, id: string, { repositoryId, surplus }: Restoring): void {
  const { status, retiredBecause, source, text } = lessonRow(db, id, [repositoryId]);
  if (status !== 'retired') return;
  const remedy = 'To bring it back, add its text as your own.';
  const wasProposal = retiredBecause === 'declined' && source === 'correction';
  if (retiredBecause !== 'person' && !wasProposal)
    throw new Problem('conflict', `Lesson ${id} was not retired by a person. ${remedy}`);
  const twin = twinsOf(db, repositoryId, text).find((other) => other.status === 'active');
  if (twin) throw new Problem('conflict', `Lesson ${twin.id} says the same, and is active. Retire that one first.`);

  updateLesson(db, id, { status: wasProposal ? 'proposed' : 'active', retiredBecause: null, replacedBy: null });
  if (retireSurplus(db, repositoryId, surplus).includes(id)) {
    throw new Problem('conflict', `Other lessons fill the budget, and leave no room for ${id}. ${remedy}`);
  }
}
