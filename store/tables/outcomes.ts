import { isDeepStrictEqual } from 'node:util';
import { and, asc, desc, eq, exists, getTableColumns, isNotNull, not, sql } from 'drizzle-orm';
import { Outcome, type OutcomeNotes } from '../../shapes/outcome.ts';
import { earnedBy, isProvenRun } from '../../shapes/run-reward.ts';
import { type Database, durably } from '../database.ts';
import { attempts, runs } from '../schema.ts';
import { attemptsOf } from './attempts.ts';
import { IS_NOT_HELD_OUT } from './evals/suites.ts';
import type { RunRow } from './runs.ts';

export type DeliveredRun = Pick<RunRow, 'id' | 'base' | 'status' | 'round'> &
  OutcomeNotes & { commit: string; outcome: Outcome };

export type ProvenRun = Pick<RunRow, 'id' | 'prompt' | 'base' | 'round' | 'candidate' | 'createdAt'> & {
  commit: string;
  outcome: Outcome;
  /** It asks what a held-out task asks, or its commit is the answer to one. */
  isHeldOut: boolean;
};

export interface OutcomeUpdate {
  id: string;
  /** The update is dropped if the run has delivered another since. */
  commit?: string;
  values: Partial<Outcome> & OutcomeNotes;
}

export type Settle = (reward: number | null, outcome: Outcome, isProven: boolean) => number | null;

export type OutcomeTable = ReturnType<typeof outcomeTable>;

export function outcomeTable(db: Database) {
  const id = sql.placeholder('id');
  const current = db
    .select({ commit: runs.commit, candidate: runs.candidate, outcome: runs.outcome })
    .from(runs)
    .where(eq(runs.id, id))
    .prepare();

  return {
    /** Oldest first. */
    delivered: async (repositoryId: number): Promise<DeliveredRun[]> =>
      db
        .select({
          id: runs.id,
          base: runs.base,
          commit: runs.commit,
          status: runs.status,
          round: runs.round,
          stored: runs.outcome,
        })
        .from(runs)
        .where(and(eq(runs.repositoryId, repositoryId), isNotNull(runs.commit)))
        .orderBy(asc(runs.seq))
        .all()
        .map(({ stored, commit, ...run }) => {
          const { trail, roundSeen, isJudged } = stored as OutcomeNotes;
          return { ...run, commit: commit ?? '', outcome: Outcome.parse(stored), trail, roundSeen, isJudged };
        }),

    /** Those that have delivered a proven change, newest first. */
    async proven(repositoryId: number): Promise<ProvenRun[]> {
      const { id, prompt, base, commit, round, candidate, createdAt, outcome } = getTableColumns(runs);
      const isHeldOut = not(IS_NOT_HELD_OUT).mapWith(Boolean);
      const isOwn = and(eq(attempts.runId, id), eq(attempts.candidate, candidate), eq(attempts.accepted, true));
      const isProven = exists(
        db
          .select()
          .from(attempts)
          .where(and(isOwn, eq(attempts.proven, true))),
      );
      return db
        .select({ id, prompt, base, commit, round, candidate, createdAt, outcome, isHeldOut })
        .from(runs)
        .where(and(eq(runs.repositoryId, repositoryId), isNotNull(commit), isProven))
        .orderBy(desc(runs.seq))
        .all()
        .map((run) => ({ ...run, commit: run.commit ?? '', outcome: Outcome.parse(run.outcome) }));
    },

    /** Changes only the fields given, and settles the reward from all of them as they now stand. So no writer undoes another. */
    update: async (updates: OutcomeUpdate[], settle: Settle): Promise<void> =>
      durably(db, () => {
        for (const { id, commit, values } of updates) {
          const run = current.get({ id });
          if (!run || (commit && run.commit !== commit)) continue;
          const merged = { ...run.outcome, ...values };
          const work = { candidate: run.candidate, attempts: attemptsOf(db, id) };
          const outcome = {
            ...merged,
            settledReward: settle(earnedBy(work), Outcome.parse(merged), isProvenRun(work)),
          };
          if (isDeepStrictEqual(outcome, run.outcome)) continue;
          // `updatedAt` tells when the run was last worked on.
          db.update(runs)
            .set({ outcome, updatedAt: sql`${runs.updatedAt}` })
            .where(eq(runs.id, id))
            .run();
        }
      }),
  };
}
