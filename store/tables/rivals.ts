import { and, asc, eq } from 'drizzle-orm';
import type { CandidateEnd } from '../../shapes/event.ts';
import type { Stop } from '../../shapes/run.ts';
import { atomically, type Database } from '../database.ts';
import { rivals } from '../schema.ts';
import { addEvent } from './events.ts';
import { rowOf, updateRow } from './runs.ts';

export type Rival = typeof rivals.$inferSelect;

/** In order. None for a run with one Coder, or one that has its best. */
export function rivalsOf(db: Database, runId: string): Rival[] {
  return db.select().from(rivals).where(eq(rivals.runId, runId)).orderBy(asc(rivals.candidate)).all();
}

export function addRivals(db: Database, runId: string, count: number): void {
  for (let candidate = 1; candidate <= count; candidate++) {
    db.insert(rivals)
      .values({ runId, candidate, worktree: `${runId}-${candidate}` })
      .run();
  }
}

export function forgetRivalsIfChosen(db: Database, runId: string): void {
  if (rivalsOf(db, runId).some(({ isChosen }) => isChosen)) db.delete(rivals).where(eq(rivals.runId, runId)).run();
}

export function rivalTable(db: Database) {
  function update({ runId, candidate }: Pick<Rival, 'runId' | 'candidate'>, values: Partial<Rival>): void {
    db.update(rivals)
      .set(values)
      .where(and(eq(rivals.runId, runId), eq(rivals.candidate, candidate)))
      .run();
  }

  return {
    of: async (runId: string): Promise<Rival[]> => rivalsOf(db, runId),

    saveWork: async (rival: Pick<Rival, 'runId' | 'candidate'>, work: string | null) => update(rival, { work }),

    end: async (runId: string, end: CandidateEnd) =>
      atomically(db, () => {
        if (rivalsOf(db, runId).some(({ candidate, stop }) => candidate === end.candidate && stop)) return;
        update({ runId, candidate: end.candidate }, { stop: end.stop });
        addEvent(db, runId, end);
      }),

    /** Has the run show the rival that it is about to pause for. */
    show: async ({ runId, candidate, work }: Rival) => updateRow(db, runId, { candidate, work }),

    /** Makes its work the run's. With `wake`, the run goes on after `stop` to read a message. */
    choose: async (rival: Rival, { stop, wake }: { stop: Stop; wake: boolean }) =>
      atomically(db, () => {
        const { runId, candidate, work } = rival;
        if (rivalsOf(db, runId).some(({ isChosen }) => isChosen)) return;
        update(rival, { stop, isChosen: true });
        addEvent(db, runId, { type: 'chosen', candidate, round: rowOf(db, runId).round, stop });
        updateRow(db, runId, {
          candidate,
          work,
          ...(wake && { wake }),
          ...(stop.cause !== 'no-change' && { answer: null }),
        });
      }),
  };
}
