import { and, asc, eq, getTableColumns, gte, type SQL, sql } from 'drizzle-orm';
import type { Database } from '../database.ts';
import { spans } from '../schema.ts';
import type { Usage } from '../shapes/run.ts';
import type { Span } from '../shapes/span.ts';

export type NewSpan = typeof spans.$inferInsert;

/** What one round of a run has used of its budgets. */
export interface Spending {
  steps: number;
  tokens: number;
  unpricedTokens: number;
  costUsd: number;
  /** Time in model and tool calls. Checks are left out, those that the Coder asked for too. */
  activeMs: number;
  /** Of every run in this database, since midnight UTC. */
  costTodayUsd: number;
}

const sum = (value: SQL) => sql<number>`total(${value})`;
const TOKENS = sql`${spans.inputTokens} + ${spans.outputTokens}`;

export function usageOf(db: Database, runId: string): Usage {
  const usage = db
    .select({
      inputTokens: sum(sql`${spans.inputTokens}`),
      cachedTokens: sum(sql`${spans.cachedTokens}`),
      outputTokens: sum(sql`${spans.outputTokens}`),
      costUsd: sql<number | null>`round(sum(${spans.costUsd}), 8)`,
      toolCalls: sum(sql`${spans.kind} = 'tool'`),
    })
    .from(spans)
    .where(eq(spans.runId, runId))
    .get();
  return aggregate(usage);
}

export function spanTable(db: Database) {
  return {
    async add(span: NewSpan) {
      db.insert(spans).values(span).run();
    },

    async of(runId: string): Promise<Span[]> {
      const { runId: _run, round: _round, ...columns } = getTableColumns(spans);
      return db.select(columns).from(spans).where(eq(spans.runId, runId)).orderBy(asc(spans.id)).all();
    },

    async spending(runId: string, round: number): Promise<Spending> {
      const inRound = db
        .select({
          steps: sum(sql`${spans.kind} = 'model' and ${spans.agent} = 'coder' and ${spans.errorClass} is null`),
          tokens: sum(TOKENS),
          unpricedTokens: sum(sql`iif(${spans.costUsd} is null, ${TOKENS}, 0)`),
          costUsd: sum(sql`${spans.costUsd}`),
          activeMs: sum(sql`iif(${spans.kind} = 'check' or ${spans.name} = 'test_runner', 0, ${spans.durationMs})`),
        })
        .from(spans)
        .where(and(eq(spans.runId, runId), eq(spans.round, round)))
        .get();
      const today = db
        .select({ costTodayUsd: sum(sql`${spans.costUsd}`) })
        .from(spans)
        .where(gte(spans.startedAt, new Date().toISOString().slice(0, 10)))
        .get();
      return { ...aggregate(inRound), ...aggregate(today) };
    },
  };
}

function aggregate<Row>(row: Row | undefined): Row {
  if (!row) throw new Error('An aggregate query returned no row.');
  return row;
}
