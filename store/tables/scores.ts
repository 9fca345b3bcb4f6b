import { and, asc, eq, gt, isNotNull, sql } from 'drizzle-orm';
import type { ScoredCommit, Unscored } from '../../shapes/learning/scored-commit.ts';
import { atomically, type Database } from '../database.ts';
import { runs, scoredCommits, unscoredCommits } from '../schema.ts';

interface CommitKey {
  repositoryId: number;
  commit: string;
}

export type ScoreRow = typeof scoredCommits.$inferSelect;

export type ScoreTable = ReturnType<typeof scoreTable>;

export function scoreTable(db: Database) {
  const is = (table: typeof scoredCommits | typeof unscoredCommits, { repositoryId, commit }: CommitKey) =>
    and(eq(table.repositoryId, repositoryId), eq(table.commit, commit));

  function nextRewardSeq(): number {
    db.run(sql`insert into sqlite_sequence (name, seq) select 'rewards', 0
      where not exists (select 1 from sqlite_sequence where name = 'rewards')`);
    return db.get<{ seq: number }>(sql`update sqlite_sequence set seq = seq + 1 where name = 'rewards' returning seq`)
      .seq;
  }

  return {
    /** The commit's score, or else why it got none under these conditions. */
    async find(key: CommitKey, conditions: string): Promise<ScoredCommit | Unscored | undefined> {
      const unscored = and(is(unscoredCommits, key), eq(unscoredCommits.conditions, conditions));
      return (
        db.select().from(scoredCommits).where(is(scoredCommits, key)).get()?.score ??
        db.select().from(unscoredCommits).where(unscored).get()?.why
      );
    },

    /** Takes the place of the commit's earlier score. */
    save: async (row: Omit<ScoreRow, 'seq' | 'createdAt'>): Promise<void> =>
      atomically(db, () => {
        db.delete(scoredCommits).where(is(scoredCommits, row)).run();
        db.insert(scoredCommits)
          .values({ ...row, seq: nextRewardSeq() })
          .run();
        db.delete(unscoredCommits).where(is(unscoredCommits, row)).run();
      }),

    async noteUnscored(row: typeof unscoredCommits.$inferInsert): Promise<void> {
      const target = [unscoredCommits.repositoryId, unscoredCommits.commit];
      db.insert(unscoredCommits).values(row).onConflictDoUpdate({ target, set: row }).run();
    },

    /** In the order in which they were scored. */
    after: async (repositoryId: number, seq: number, limit: number): Promise<ScoreRow[]> =>
      db
        .select()
        .from(scoredCommits)
        .where(and(eq(scoredCommits.repositoryId, repositoryId), gt(scoredCommits.seq, seq)))
        .orderBy(asc(scoredCommits.seq))
        .limit(limit)
        .all(),

    count: async (repositoryId: number): Promise<number> =>
      db.$count(scoredCommits, eq(scoredCommits.repositoryId, repositoryId)),

    /** The commits by which runs reached the target. A squash bears a person's name, and is a run's work all the same. */
    async landings(repositoryId: number): Promise<string[]> {
      const commit = sql<string>`${runs.outcome} ->> '$.landing.commit'`;
      const landed = and(eq(runs.repositoryId, repositoryId), isNotNull(commit));
      return db
        .select({ commit })
        .from(runs)
        .where(landed)
        .all()
        .map((row) => row.commit);
    },
  };
}
