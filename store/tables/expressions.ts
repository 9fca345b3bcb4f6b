// What several tables' queries mean by the same words.
import { and, type Column, eq, gte, lte, type SQL, sql } from 'drizzle-orm';
import { attempts, events, repositories, rewards, runs, spans } from '../schema.ts';

export const TOKENS = sql`${spans.inputTokens} + ${spans.outputTokens}`;
/** Of the spans that have a price; null when none has. */
export const TOTAL_COST_USD = sql<number | null>`round(sum(${spans.costUsd}), 8)`;

/** The path of a row's checkout. Unlike a join, it also serves in what an insert or an update returns. */
export function repoOf({ repositoryId }: { repositoryId: Column }): SQL<string> {
  return sql`(select ${repositories.path} from ${repositories} where ${repositories.id} = ${repositoryId})`;
}

export const EVENT_TYPE = sql`${events.event} ->> 'type'`;

const { total, testsFirstTry, noDuplication, lintClean, penalty } = rewards;
export const REWARD = { total, testsFirstTry, noDuplication, lintClean, penalty };
export const REWARD_OF_ATTEMPT = and(eq(rewards.runId, attempts.runId), eq(rewards.attempt, attempts.number));

/** The runs that were asked for in a period. Both ends count, and either may be open. */
export function runsMadeIn({ since, until }: { since?: string; until?: string }): SQL | undefined {
  return and(since ? gte(runs.createdAt, since) : undefined, until ? lte(runs.createdAt, until) : undefined);
}
