import { and, asc, desc, eq, getTableColumns, sql } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { fromCursor, type Page, type PageQuery, toPage } from '../page.ts';
import { attempts, rewards, runs } from '../schema.ts';
import type { Attempt, Reward, RewardRecord, RewardSource } from '../shapes/attempt.ts';
import { addEvent } from './events.ts';
import { rewardsOfCommits } from './scores/rewards.ts';

export type Verification = Pick<
  Attempt,
  'checks' | 'failedChecks' | 'lostTests' | 'evasions' | 'flaky' | 'redAtBase' | 'frozenChanges'
>;
type Verdict = Pick<Attempt, 'accepted' | 'duplicates' | 'unmerged' | 'review'> & { reward: Reward };

const { total, testsFirstTry, noDuplication, lintClean, penalty } = rewards;
const REWARD = { total, testsFirstTry, noDuplication, lintClean, penalty };
const REWARD_OF_ATTEMPT = and(eq(rewards.runId, attempts.runId), eq(rewards.attempt, attempts.number));

export function attemptsOf(db: Database, runId: string): Attempt[] {
  const { runId: _run, round: _round, createdAt: _time, ...columns } = getTableColumns(attempts);
  return db
    .select({ ...columns, reward: REWARD })
    .from(attempts)
    .leftJoin(rewards, REWARD_OF_ATTEMPT)
    .where(eq(attempts.runId, runId))
    .orderBy(asc(attempts.number))
    .all();
}

export function attemptTable(db: Database) {
  const is = (runId: string, number: number) => and(eq(attempts.runId, runId), eq(attempts.number, number));

  return {
    of: async (runId: string): Promise<Attempt[]> => attemptsOf(db, runId),

    /** The commits of the attempts of one round that have their verdict: one candidate's, or those of all. */
    async judgedIn(runId: string, round: number, candidate?: number): Promise<string[]> {
      const rows = db
        .select({ commit: attempts.commit })
        .from(attempts)
        .innerJoin(rewards, REWARD_OF_ATTEMPT)
        .where(
          and(
            eq(attempts.runId, runId),
            eq(attempts.round, round),
            candidate ? eq(attempts.candidate, candidate) : undefined,
          ),
        )
        .all();
      return rows.map((row) => row.commit);
    },

    /** Takes the place of an attempt with the same number, which happens when that one never got its verdict. */
    submit: async (attempt: typeof attempts.$inferInsert) =>
      atomically(db, () => {
        db.delete(attempts).where(is(attempt.runId, attempt.number)).run();
        db.insert(attempts).values(attempt).run();
      }),

    async saveVerification(runId: string, number: number, verification: Verification) {
      db.update(attempts).set(verification).where(is(runId, number)).run();
    },

    /** Stores the verdict, its reward and its event together. */
    saveVerdict: async (runId: string, attempt: Attempt, { reward, ...verdict }: Verdict): Promise<Attempt> =>
      atomically(db, () => {
        const judged = { ...attempt, ...verdict, reward };
        db.update(attempts).set(verdict).where(is(runId, attempt.number)).run();
        db.insert(rewards)
          .values({ runId, attempt: attempt.number, ...reward })
          .run();
        addEvent(db, runId, { type: 'attempt', attempt: judged });
        return judged;
      }),

    async rewards(query: PageQuery & { runId?: string; source?: RewardSource }): Promise<Page<RewardRecord>> {
      const source = sql<'attempt'>`'attempt'`;
      const ofAttempts = db
        .select({ source, ...getTableColumns(rewards), commit: attempts.commit, accepted: attempts.accepted })
        .from(rewards)
        .innerJoin(attempts, REWARD_OF_ATTEMPT)
        .innerJoin(runs, eq(runs.id, rewards.runId))
        .where(
          and(
            fromCursor(query, { repositoryId: runs.repositoryId, seq: rewards.seq }),
            query.runId ? eq(rewards.runId, query.runId) : undefined,
          ),
        )
        .orderBy(desc(rewards.seq))
        .limit(query.limit + 1);
      const rows = [
        ...(query.source === 'commit' ? [] : ofAttempts.all()),
        ...((query.source ?? 'attempt') === 'attempt' || query.runId ? [] : rewardsOfCommits(db, query)),
      ];
      return toPage(
        rows.sort((a, b) => b.seq - a.seq),
        query,
      );
    },
  };
}
