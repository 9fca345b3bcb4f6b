import {
  and,
  asc,
  between,
  eq,
  getTableColumns,
  gt,
  gte,
  inArray,
  max,
  or,
  type Placeholder,
  type SQL,
  sql,
} from 'drizzle-orm';
import type { Usage } from '../../shapes/run.ts';
import type { Span } from '../../shapes/span.ts';
import type { RolloutKey } from '../../shapes/spec.ts';
import type { Database } from '../database.ts';
import { repositories, runs, spans } from '../schema.ts';
import { budgetsSince } from './events.ts';
import { TOKENS, TOTAL_COST_USD } from './expressions.ts';

export type NewSpan = typeof spans.$inferInsert;

/** The first two wait for checks, and a subagent's time is in spans of its own. */
export const UNTIMED_TOOLS = ['test_runner', 'finish', 'subagent'];

/** What one round of a run has used of its budgets, with the rounds whose budgets it shares. */
export interface Spending {
  /** Replies of this Coder and its subagents. Rivals share all the other budgets. */
  steps: number;
  tokens: number;
  /** Of calls with no price. One that is read from the cache counts as a tenth, as it does where there is a price. */
  unpricedTokens: number;
  costUsd: number;
  /** Time in model and tool calls. Checks are left out, those that the Coder asked for too. */
  activeMs: number;
  /** Of every run in this database but those of evals, since midnight UTC. */
  costTodayUsd: number;
}

const UNSET = {
  candidate: 1,
  agent: null,
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  costUsd: null,
  errorClass: null,
};
const NOTHING: Spending = { steps: 0, tokens: 0, unpricedTokens: 0, costUsd: 0, activeMs: 0, costTodayUsd: 0 };
const MEASURES = Object.keys(NOTHING) as (keyof Spending)[];

const sum = (value: SQL) => sql<number>`total(${value})`;

export function usageOf(db: Database, runId: string): Usage {
  const row = db
    .select({
      inputTokens: sum(sql`${spans.inputTokens}`),
      cachedTokens: sum(sql`${spans.cachedTokens}`),
      outputTokens: sum(sql`${spans.outputTokens}`),
      costUsd: TOTAL_COST_USD,
      estimates: sum(sql`iif(${spans.costUsd} > 0, ${spans.detail} ->> 'pricedAs' is not null, 0)`),
      toolCalls: sum(sql`${spans.kind} = 'tool'`),
      outsideTurns: sum(sql`iif(${spans.kind} = 'model' and ${TOKENS} = 0, ${spans.detail} ->> 'outside', 0)`),
    })
    .from(spans)
    .where(eq(spans.runId, runId))
    .get();
  const { outsideTurns, estimates, ...usage } = aggregate(row);
  return { ...usage, ...(estimates > 0 && { costEstimated: true }), ...(outsideTurns > 0 && { outsideTurns }) };
}

export function spanTable(db: Database) {
  const spentAfter = prepareSpentAfter(db);
  const { id: _id, ...written } = getTableColumns(spans);
  const placeholders = Object.fromEntries(Object.keys(written).map((name) => [name, sql.placeholder(name)]));
  const insert = db
    .insert(spans)
    .values(placeholders as Record<keyof typeof written, Placeholder>)
    .prepare();

  return {
    async add(span: NewSpan) {
      insert.run({ ...UNSET, ...span });
    },

    async of(runId: string): Promise<Span[]> {
      const { runId: _run, round: _round, ...columns } = getTableColumns(spans);
      return db.select(columns).from(spans).where(eq(spans.runId, runId)).orderBy(asc(spans.id)).all();
    },

    /** Of one Coder and its subagents, in one round. */
    failedCalls: async ({ runId, round, candidate }: RolloutKey): Promise<Pick<Span, 'name' | 'detail'>[]> =>
      db
        .select({ name: spans.name, detail: spans.detail })
        .from(spans)
        .where(
          and(
            eq(spans.runId, runId),
            eq(spans.round, round),
            eq(spans.candidate, candidate),
            sql`${spans.kind} = 'tool' and ${spans.agent} in ('coder', 'subagent')`,
            sql`(${spans.errorClass} != 'UserAborted' or ${spans.name} = 'run' and ${spans.detail} ->> 'result' glob '*[[]Exit status [1-9]*')`,
          ),
        )
        .orderBy(asc(spans.id))
        .all(),

    /** Gives a round's spending so far. Spans are only ever added, so each reading adds up just the new ones. */
    meter(runId: string, round: number, candidate = 1): () => Promise<Spending> {
      let last: { day: string; id: number; spent: Spending } | undefined;
      const since = budgetsSince(db, runId, round);
      return async () => {
        const day = new Date().toISOString().slice(0, 10);
        if (last?.day !== day) last = { day, id: firstId(db, { runId, day }) - 1, spent: NOTHING };
        const { lastId, ...spent } = aggregate(spentAfter.get({ runId, since, round, candidate, day, id: last.id }));
        for (const measure of MEASURES) spent[measure] += last.spent[measure];
        last = { day, id: lastId ?? last.id, spent };
        return spent;
      };
    },
  };
}

function firstId(db: Database, { runId, day }: { runId: string; day: string }): number {
  const first = db
    .select({ id: sql<number>`coalesce(min(+${spans.id}), (select max(${spans.id}) from ${spans}), 0)` })
    .from(spans)
    .where(or(eq(spans.runId, runId), gte(spans.startedAt, day)))
    .get();
  return aggregate(first).id;
}

function prepareSpentAfter(db: Database) {
  const isInRound = and(
    eq(spans.runId, sql.placeholder('runId')),
    between(spans.round, sql.placeholder('since'), sql.placeholder('round')),
  );
  const inRound = (value: SQL) => sql<number>`total(${value}) filter (where ${isInRound})`;
  const isStep = sql`${spans.kind} = 'model' and ${spans.agent} in ('coder', 'subagent') and ${spans.errorClass} is null`;
  const isUntimed = sql`${spans.kind} = 'check' or ${inArray(spans.name, UNTIMED_TOOLS)}`;
  const waitedMs = sql`coalesce(${spans.detail} ->> 'waitedMs', 0)`;
  const isToday = sql`${spans.startedAt} >= ${sql.placeholder('day')}`;
  const origin = db
    .select({ id: repositories.originId })
    .from(runs)
    .innerJoin(repositories, eq(repositories.id, runs.repositoryId))
    .where(eq(runs.id, spans.runId));
  return db
    .select({
      lastId: max(spans.id),
      steps: inRound(sql`${isStep} and ${spans.candidate} = ${sql.placeholder('candidate')}`),
      tokens: inRound(TOKENS),
      unpricedTokens: inRound(sql`iif(${spans.costUsd} is null, ${TOKENS} - ${spans.cachedTokens} * 0.9, 0)`),
      costUsd: inRound(sql`${spans.costUsd}`),
      activeMs: inRound(sql`iif(${isUntimed}, 0, ${spans.durationMs} - ${waitedMs})`),
      costTodayUsd: sum(sql`iif(${spans.costUsd} > 0 and ${isToday} and ${origin} is null, ${spans.costUsd}, 0)`),
    })
    .from(spans)
    .where(gt(spans.id, sql.placeholder('id')))
    .prepare();
}

function aggregate<Row>(row: Row | undefined): Row {
  if (!row) throw new Error('An aggregate query returned no row.');
  return row;
}
