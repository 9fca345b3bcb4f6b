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
  type Placeholder,
  type SQL,
  sql,
} from 'drizzle-orm';
import { onceEach } from '../../config/once-each.ts';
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
const NOTHING = { steps: 0, tokens: 0, unpricedTokens: 0, costUsd: 0, activeMs: 0 };
const MEASURES = Object.keys(NOTHING) as (keyof typeof NOTHING)[];
const IS_OF_RUN = eq(spans.runId, sql.placeholder('runId'));
const IS_NEW = gt(spans.id, sql.placeholder('id'));

const sum = (value: SQL) => sql<number>`total(${value})`;

const usageByRun = onceEach((db: Database) =>
  db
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
    .where(IS_OF_RUN)
    .prepare(),
);

export function usageOf(db: Database, runId: string): Usage {
  const { outsideTurns, estimates, ...usage } = aggregate(usageByRun(db).get({ runId }));
  return { ...usage, ...(estimates > 0 && { costEstimated: true }), ...(outsideTurns > 0 && { outsideTurns }) };
}

export function spanTable(db: Database) {
  const spentAfter = prepareSpentAfter(db);
  const costToday = dailyCost(db);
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

    /** Gives a round's spending so far. Spans are only ever added, so each reading adds up just the run's new ones. */
    meter(runId: string, round: number, candidate = 1): () => Promise<Spending> {
      let last = { id: 0, spent: NOTHING };
      const since = budgetsSince(db, runId, round);
      return async () => {
        const { lastId, ...spent } = aggregate(spentAfter.get({ runId, since, round, candidate, id: last.id }));
        for (const measure of MEASURES) spent[measure] += last.spent[measure];
        last = { id: lastId ?? last.id, spent };
        return { ...spent, costTodayUsd: costToday() };
      };
    },
  };
}

function prepareSpentAfter(db: Database) {
  const isStep = sql`${spans.kind} = 'model' and ${spans.agent} in ('coder', 'subagent') and ${spans.errorClass} is null`;
  const isUntimed = sql`${spans.kind} = 'check' or ${inArray(spans.name, UNTIMED_TOOLS)}`;
  const waitedMs = sql`coalesce(${spans.detail} ->> 'waitedMs', 0)`;
  return db
    .select({
      lastId: max(spans.id),
      steps: sum(sql`${isStep} and ${spans.candidate} = ${sql.placeholder('candidate')}`),
      tokens: sum(TOKENS),
      unpricedTokens: sum(sql`iif(${spans.costUsd} is null, ${TOKENS} - ${spans.cachedTokens} * 0.9, 0)`),
      costUsd: sum(sql`${spans.costUsd}`),
      activeMs: sum(sql`iif(${isUntimed}, 0, ${spans.durationMs} - ${waitedMs})`),
    })
    .from(spans)
    .where(and(IS_OF_RUN, IS_NEW, between(spans.round, sql.placeholder('since'), sql.placeholder('round'))))
    .prepare();
}

/** One running total for all meters, so that a span is added up once, however many rollouts are under way. */
function dailyCost(db: Database): () => number {
  const isToday = gte(spans.startedAt, sql.placeholder('day'));
  const origin = db
    .select({ id: repositories.originId })
    .from(runs)
    .innerJoin(repositories, eq(repositories.id, runs.repositoryId))
    .where(eq(runs.id, spans.runId));
  const costOf = (where: SQL) =>
    db
      .select({
        id: sql<number>`(select coalesce(max(id), 0) from spans)`,
        costUsd: sum(sql`iif(${spans.costUsd} > 0 and ${isToday} and ${origin} is null, ${spans.costUsd}, 0)`),
      })
      .from(spans)
      .where(where)
      .prepare();
  const [sinceMidnight, sinceLastReading] = [costOf(isToday), costOf(IS_NEW)];

  let last = { day: '', id: 0, costUsd: 0 };
  return () => {
    const day = new Date().toISOString().slice(0, 10);
    const isSameDay = day === last.day;
    const { id, costUsd } = aggregate((isSameDay ? sinceLastReading : sinceMidnight).get({ day, id: last.id }));
    last = { day, id, costUsd: costUsd + (isSameDay ? last.costUsd : 0) };
    return last.costUsd;
  };
}

function aggregate<Row>(row: Row | undefined): Row {
  if (!row) throw new Error('An aggregate query returned no row.');
  return row;
}
