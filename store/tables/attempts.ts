import { and, asc, between, eq, getTableColumns, sql } from 'drizzle-orm';
import { onceEach } from '../../config/once-each.ts';
import type { Attempt, Reward, RewardRecord } from '../../shapes/attempt.ts';
import { abridgeAttempt } from '../../shapes/event.ts';
import { atomically, type Database } from '../database.ts';
import type { Page } from '../page.ts';
import { attempts, rewards } from '../schema.ts';
import { addEvent, budgetsSince } from './events.ts';
import { REWARD, REWARD_OF_ATTEMPT } from './expressions.ts';
import { listRewards, type RewardQuery } from './rewards.ts';

export type Verification = Pick<
  Attempt,
  'checks' | 'failedChecks' | 'lostTests' | 'evasions' | 'flaky' | 'redAtBase' | 'frozenChanges'
>;
export type Decision = Pick<Attempt, 'accepted' | 'duplicates' | 'violations' | 'unmerged' | 'review'> & {
  reward: Reward;
};

/** Prepared once, since a list and a night read it for run after run. */
const attemptsByRun = onceEach((db: Database) => {
  const { runId: _run, round: _round, createdAt: _time, ...columns } = getTableColumns(attempts);
  return db
    .select({ ...columns, reward: REWARD })
    .from(attempts)
    .leftJoin(rewards, REWARD_OF_ATTEMPT)
    .where(eq(attempts.runId, sql.placeholder('runId')))
    .orderBy(asc(attempts.number))
    .prepare();
});

export function attemptsOf(db: Database, runId: string): Attempt[] {
  return attemptsByRun(db).all({ runId });
}

export function attemptTable(db: Database) {
  const is = (runId: string, number: number) => and(eq(attempts.runId, runId), eq(attempts.number, number));

  // Prepared once, since every node of a rollout asks.
  const given = sql.placeholder;
  const judgedRows = db
    .select({ commit: attempts.commit })
    .from(attempts)
    .innerJoin(rewards, REWARD_OF_ATTEMPT)
    .where(
      and(
        eq(attempts.runId, given('runId')),
        between(attempts.round, given('first'), given('last')),
        eq(attempts.candidate, given('candidate')),
      ),
    )
    .prepare();

  function judgedCommits(runId: string, candidate: number, [first, last]: [first: number, last: number]): string[] {
    return judgedRows.all({ runId, candidate, first, last }).map((row) => row.commit);
  }

  return {
    of: async (runId: string): Promise<Attempt[]> => attemptsOf(db, runId),

    /** The commits of one Coder's attempts of one round that have their verdict. */
    judgedIn: async (runId: string, round: number, candidate: number): Promise<string[]> =>
      judgedCommits(runId, candidate, [round, round]),

    /** How much of its budget of attempts one Coder has used in a round. */
    used: async (runId: string, round: number, candidate: number): Promise<number> =>
      judgedCommits(runId, candidate, [budgetsSince(db, runId, round), round]).length,

    /** Gives it the run's next number, or the place of its Coder's last attempt if that never got its verdict. */
    submit: async (attempt: Omit<typeof attempts.$inferInsert, 'number'> & { candidate: number }): Promise<number> =>
      atomically(db, () => {
        const earlier = attemptsOf(db, attempt.runId);
        const last = earlier.findLast(({ candidate }) => candidate === attempt.candidate);
        const number = last && !last.reward ? last.number : earlier.length + 1;
        db.delete(attempts).where(is(attempt.runId, number)).run();
        db.insert(attempts)
          .values({ ...attempt, number })
          .run();
        return number;
      }),

    async saveVerification(
      runId: string,
      number: number,
      verification: Verification & Partial<Pick<Attempt, 'proven'>>,
    ) {
      db.update(attempts)
        .set({ ...verification, runId, number })
        .where(is(runId, number))
        .run();
    },

    /** Stores the verdict, its reward and its event together, and once. */
    saveVerdict: async (runId: string, attempt: Attempt, { reward, ...verdict }: Decision): Promise<Attempt> =>
      atomically(db, () => {
        const judged = { ...attempt, ...verdict, reward };
        if (attemptsOf(db, runId).some((one) => one.number === attempt.number && one.reward)) return judged;
        db.update(attempts)
          .set({ ...verdict, runId, number: attempt.number })
          .where(is(runId, attempt.number))
          .run();
        db.insert(rewards)
          .values({ ...reward, runId, attempt: attempt.number })
          .run();
        addEvent(db, runId, { type: 'attempt', ...abridgeAttempt(judged) });
        return judged;
      }),

    rewards: async (query: RewardQuery): Promise<Page<RewardRecord>> => listRewards(db, query),
  };
}
