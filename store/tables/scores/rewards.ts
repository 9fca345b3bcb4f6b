import { desc } from 'drizzle-orm';
import type { Database } from '../../database.ts';
import { fromCursor, type PageQuery } from '../../page.ts';
import { scoredCommits } from '../../schema.ts';
import type { RewardRecord } from '../../shapes/attempt.ts';

/** Newest first, and one more than the page holds. */
export function rewardsOfCommits(db: Database, query: PageQuery): (RewardRecord & { seq: number })[] {
  return db
    .select()
    .from(scoredCommits)
    .where(fromCursor(query, scoredCommits))
    .orderBy(desc(scoredCommits.seq))
    .limit(query.limit + 1)
    .all()
    .map(({ seq, commit, score: { reward, accepted }, createdAt }) => {
      return { seq, source: 'commit', runId: null, attempt: 1, ...reward, createdAt, commit, accepted };
    });
}
