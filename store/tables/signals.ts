// What people have said and done that may teach. It is stored first, so that no failure of a model can lose it.

import { and, asc, eq, inArray, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import type { Said, Signal } from '../../shapes/learning/signal.ts';
import { makerOf } from '../../shapes/maker.ts';
import { atomically, type Database, durably } from '../database.ts';
import { signals } from '../schema.ts';
import { applyEdits, type LessonEdits } from './lessons/teaching.ts';

export interface NewSignal extends Said, Pick<Signal, 'runId'>, Partial<Pick<Signal, 'at' | 'messageId' | 'change'>> {
  repositoryId: number;
  /** A second signal under one key is not stored. */
  key: string;
  /** Empty for one that is stored only so that it is not looked at again. */
  lessonIds?: string[] | null;
}

export function addSignal(db: Database, signal: NewSignal): void {
  db.insert(signals).values(signal).onConflictDoNothing().run();
}

export function signalTable(db: Database) {
  const waiting = (where: SQL | undefined): Signal[] =>
    db
      .select()
      .from(signals)
      .where(and(isNull(signals.lessonIds), where))
      .orderBy(asc(signals.at), asc(signals.id))
      .all();

  return {
    add: async (many: NewSignal[]): Promise<void> =>
      durably(db, () => {
        for (const signal of many) addSignal(db, signal);
      }),

    /** `lessonIds` is null while it waits. */
    withKey: async (repositoryId: number, key: string) =>
      db
        .select()
        .from(signals)
        .where(and(eq(signals.repositoryId, repositoryId), eq(signals.key, key)))
        .get(),

    keys: async (repositoryId: number): Promise<string[]> =>
      db
        .select({ key: signals.key })
        .from(signals)
        .where(eq(signals.repositoryId, repositoryId))
        .all()
        .map(({ key }) => key),

    isWaiting: async (id: number): Promise<boolean> => waiting(eq(signals.id, id)).length > 0,

    /** Those that have yet to teach, oldest first. */
    ofRun: async (runId: string) => waiting(eq(signals.runId, runId)),
    ofRuns: async (repositoryId: number) =>
      waiting(and(eq(signals.repositoryId, repositoryId), isNotNull(signals.runId))),
    ofPastReviews: async (repositoryId: number) =>
      waiting(and(eq(signals.repositoryId, repositoryId), isNull(signals.runId))),

    /** The ids of the lessons that people have taught through a run. */
    taughtIn: async (runId: string): Promise<string[]> =>
      db
        .select()
        .from(signals)
        .where(eq(signals.runId, runId))
        .all()
        .flatMap(({ lessonIds }) => lessonIds ?? []),

    /** The comments on GitHub that have been heard, in any way. */
    async links(repositoryId: number): Promise<string[]> {
      const rows = db.all<{ url: string }>(sql`
        select remark.value ->> 'url' as url from ${signals}, json_each(${signals.remarks}) as remark
        where ${signals.repositoryId} = ${repositoryId} and url is not null`);
      return rows.map(({ url }) => url);
    },

    async noteStall(id: number): Promise<void> {
      db.update(signals)
        .set({ stalls: sql`${signals.stalls} + 1` })
        .where(eq(signals.id, id))
        .run();
    },

    /** Stores what signals of one run, or of none, have taught, unless another has. Returns the ids of the lessons. */
    settle: async (ids: number[], edits: LessonEdits & { announces?: boolean }): Promise<string[]> =>
      atomically(db, () => {
        const rows = db.select().from(signals).where(inArray(signals.id, ids)).all();
        const [first] = rows;
        if (!first || rows.some((row) => row.lessonIds)) return [];
        const { repositoryId, runId } = first;
        const as = runId ? 'correction' : 'proposal';
        // A proposal may merge many people's comments, and its citations name them.
        const createdBy = runId ? first.createdBy : makerOf('burnish', 'learn');
        const lessonIds = applyEdits(db, { repositoryId, runId, createdBy, as, announces: edits.announces }, edits);
        db.update(signals).set({ lessonIds }).where(inArray(signals.id, ids)).run();
        return lessonIds;
      }),
  };
}
