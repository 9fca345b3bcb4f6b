import { and, asc, eq, gt, inArray, lte, type SQL, sql } from 'drizzle-orm';
import type { Attempt, Reward } from '../../../shapes/attempt.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { ScoredCommit } from '../../../shapes/learning/scored-commit.ts';
import { Outcome } from '../../../shapes/outcome.ts';
import type { Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import { attempts, evalTasks, events, exclusions, rewards, runs, spans } from '../../schema.ts';
import { IS_NOT_HELD_OUT } from '../evals/suites.ts';
import { EVENT_TYPE, REWARD, REWARD_OF_ATTEMPT, runsMadeIn } from '../expressions.ts';
import type { RunRow } from '../runs.ts';
import type { Exclusion } from './exclusions.ts';
import type { CollectedTrial } from './tasks.ts';

/** A request to a model. `messages` is how many its conversation held before the reply. */
export interface ModelCall {
  model: string;
  conversation: string;
  messages: number;
  at: string;
}

export interface JudgedAttempt
  extends Pick<Attempt, 'number' | 'candidate' | 'commit' | 'parent' | 'summary' | 'accepted' | 'checks'> {
  proven: Attempt['proven'];
  duplicates: Attempt['duplicates'];
  reward: Reward;
  createdAt: string;
  /** The Coder's call that submitted it. */
  call: ModelCall | null;
  /** Whether it passes hidden tests, where the run has been graded by some. */
  solved?: boolean;
  /** It has tests of its own, and they pass without its code. */
  hasIdleTests?: boolean;
}

/** A question of the Coder's, a message of the user's, or the report of failed CI. */
export interface Remark {
  type: 'question' | 'message' | 'ci';
  text: string;
  at: string;
}

type Kept = 'seq' | 'id' | 'status' | 'prompt' | 'base' | 'commit' | 'candidate' | 'acceptance' | 'createdAt';

export interface RunRecord extends Pick<RunRow, Kept | 'repositoryId'> {
  outcome: Outcome;
  attempts: JudgedAttempt[];
  remarks: Remark[];
  /** The `parent` of each attempt that is a merge. */
  mergedOn: string[];
  exclusions: Exclusion[];
  /** The latest other runs of the same request, with the same acceptance tests. */
  repeats: JudgedRun[];
  /** It is a held-out task or its answer, or it is a commit that only lands a run's work. */
  withheld?: 'held-out' | 'landing';
  /** A task with tests was made of it. */
  hasTask?: boolean;
  /** The task of a run that `collect` made. */
  collected?: CollectedTrial['task'];
  /** Set when this is no run, but a task in the form of one. */
  task?: EvalTask;
  /** Set when this is no run, but a scored commit in the form of one. */
  scored?: ScoredCommit;
}

/** What the labels of a run's attempts rest on. */
export type JudgedRun = Pick<RunRecord, 'candidate' | 'outcome' | 'attempts' | 'scored'>;

export interface RecordQuery {
  repositoryId: number;
  since?: string;
  until?: string;
  /** The `seq` of the last run of the page before. */
  after: number;
  /** The highest `seq` to read. */
  through?: number;
  limit: number;
}

export const MODEL_CALL = sql`json_object('model', ${spans.name}, 'conversation', ${spans.detail} ->> 'conversation',
  'messages', ${spans.detail} ->> 'messages', 'at', ${spans.startedAt})`;
const NO_OUTCOME = Outcome.parse({});
const FATE_FIELDS = [
  'landed',
  'keepRate',
  'reverted',
  'verdict',
  'satisfaction',
  'settledReward',
  'settledBefore',
  'keptCommit',
];
const FATE_MEMBERS = FATE_FIELDS.map((field) => sql`${field}, ${runs.outcome} -> ${field}`);
/** What datasets use of an outcome, as JSON with no nulls. The rest can be large, and changes from night to night. */
export const FATE = sql<string>`json_patch('{}', json_object(${sql.join(FATE_MEMBERS, sql`, `)}))`;
export const IS_REPLY = sql`${spans.kind} = 'model' and ${spans.errorClass} is null`;

/** Without a limit, a request that is made every day would cost each of its runs a reading of all the others. */
const MOST_REPEATS = 20;
/** The ids of a run's repeats. */
const REPEATS = sql`(select json_group_array(id) from (
  select id from runs as other
  where other.repository_id = runs.repository_id and other.prompt = runs.prompt
    and other.acceptance = runs.acceptance and other.seq != runs.seq
  order by other.seq desc limit ${MOST_REPEATS}))`.mapWith((json): string[] => JSON.parse(json));

/** What other runs and tasks have to do with a run. */
export const RELATIONS = {
  repeats: REPEATS,
  isHeldOut: sql`not ${IS_NOT_HELD_OUT}`.mapWith(Boolean),
  hasTask: sql`runs.id in (select run_id from ${evalTasks}
    where run_id is not null and not removed and json_array_length(rest, '$.tests') > 0)`.mapWith(Boolean),
};

/** A run in which nothing has happened. Scored commits and tasks are given this form. */
export function blankRecord({
  id,
  prompt,
  base,
  createdAt,
}: Pick<RunRow, 'id' | 'prompt' | 'base' | 'createdAt'>): RunRecord {
  const lists = { acceptance: [], attempts: [], remarks: [], mergedOn: [], exclusions: [], repeats: [] };
  const state = { status: 'succeeded', commit: null, candidate: 1, outcome: NO_OUTCOME } as const;
  return { id, prompt, base, createdAt, seq: 0, repositoryId: 0, ...state, ...lists };
}

/** Oldest first. */
export function readRecords(db: Database, query: RecordQuery): RunRecord[] {
  const { repositoryId, after, through, limit } = query;
  const where = and(
    eq(runs.repositoryId, repositoryId),
    gt(runs.seq, after),
    through === undefined ? undefined : lte(runs.seq, through),
    runsMadeIn(query),
  );
  return readRuns(db, { where, order: asc(runs.seq), limit });
}

/** One transaction, so that a run and its attempts agree. */
export function readRuns(db: Database, query: { where: SQL | undefined; order: SQL; limit: number }): RunRecord[] {
  const { seq, id, repositoryId, status, prompt, base, commit, acceptance, createdAt } = runs;
  return db.$client.transaction(() => {
    const rows = db
      .select({ seq, id, repositoryId, status, prompt, base, commit, acceptance, createdAt, ...RELATIONS })
      .from(runs)
      .where(query.where)
      .orderBy(query.order)
      .limit(query.limit)
      .all();
    const ids = rows.map((row) => row.id);
    const judged = judgedRuns(db, [...new Set([...ids, ...rows.flatMap((row) => row.repeats)])]);
    const records = new Map<string, RunRecord>();
    for (const { isHeldOut, ...row } of rows) {
      const own = judged.get(row.id);
      const repeats = row.repeats.flatMap((other) => judged.get(other) ?? []);
      const withheld = isHeldOut ? 'held-out' : undefined;
      if (own) records.set(row.id, { ...blankRecord(row), ...row, ...own, repeats, withheld });
    }
    for (const { runId, ...remark } of remarks(db, ids)) records.get(runId)?.remarks.push(remark);
    for (const { runId, parent } of merges(db, ids)) records.get(runId)?.mergedOn.push(parent);
    const excluded = db.select().from(exclusions).where(inArray(exclusions.runId, ids)).all();
    for (const exclusion of excluded) records.get(exclusion.runId)?.exclusions.push(exclusion);
    return [...records.values()];
  })();
}

function judgedRuns(db: Database, ids: string[]): Map<string, JudgedRun> {
  const rows = db
    .select({ id: runs.id, candidate: runs.candidate, fate: FATE })
    .from(runs)
    .where(isOneOf(runs.id, ids))
    .all();
  const judged = new Map<string, JudgedRun>(
    rows.map(({ id, candidate, fate }) => [id, { candidate, outcome: Outcome.parse(JSON.parse(fate)), attempts: [] }]),
  );
  for (const { runId, ...attempt } of judgedAttempts(db, ids)) judged.get(runId)?.attempts.push(attempt);
  return judged;
}

function judgedAttempts(db: Database, runIds: string[]) {
  const { runId, number, candidate, commit, parent, summary, accepted, checks, duplicates, createdAt } = attempts;

  const call = sql`(select ${MODEL_CALL} from ${spans} indexed by spans_by_run
    where ${spans.runId} = ${runId} and ${IS_REPLY} and ${spans.startedAt} <= ${createdAt}
      and ${spans.detail} ->> 'conversation' = iif(${candidate} = 1, 'coder', 'coder/' || ${candidate})
    order by ${spans.id} desc limit 1)`.mapWith((json): ModelCall | null => JSON.parse(json));

  return db
    .select({
      runId,
      number,
      candidate,
      commit,
      parent,
      summary,
      accepted,
      checks,
      duplicates,
      proven: attempts.proven,
      createdAt,
      reward: REWARD,
      call,
    })
    .from(attempts)
    .innerJoin(rewards, REWARD_OF_ATTEMPT)
    .where(isOneOf(runId, runIds))
    .orderBy(asc(runId), asc(number))
    .all();
}

function merges(db: Database, runIds: string[]) {
  const isMerge = sql`json_array_length(${events.event}, '$.parents') > 1`;
  return db
    .select({ runId: events.runId, parent: sql<string>`${events.event} ->> 'parent'` })
    .from(events)
    .where(and(inArray(events.runId, runIds), eq(EVENT_TYPE, 'footing'), isMerge))
    .all();
}

/** Less each message that only allowed a command, which is no part of the task. */
function remarks(db: Database, runIds: string[]) {
  const type = sql<Remark['type'] | 'granted'>`coalesce(${events.event} ->> 'state', ${events.event} ->> 'type')`;
  const rows = db
    .select({ runId: events.runId, type, text: sql<string>`${events.event} ->> 'text'`, at: events.at })
    .from(events)
    .where(and(inArray(events.runId, runIds), inArray(type, ['question', 'message', 'ci', 'granted'])))
    .orderBy(asc(events.runId), asc(events.id))
    .all();
  return rows.flatMap(({ type, ...row }, i) =>
    type === 'granted' || rows[i + 1]?.type === 'granted' ? [] : [{ type, ...row }],
  );
}
