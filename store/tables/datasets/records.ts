import { and, asc, eq, gt, inArray, lte, type SQL, sql } from 'drizzle-orm';
import type { Database } from '../../database.ts';
import { attempts, events, exclusions, rewards, runs, spans } from '../../schema.ts';
import type { Attempt, Reward } from '../../shapes/attempt.ts';
import type { ScoredCommit } from '../../shapes/learning/scored-commit.ts';
import { Outcome } from '../../shapes/outcome.ts';
import { IS_NOT_HELD_OUT } from '../evals/suites.ts';
import { REWARD, REWARD_OF_ATTEMPT, runsMadeIn } from '../expressions.ts';
import type { RunRow } from '../runs.ts';
import type { Exclusion } from './exclusions.ts';

/** A request to a model. `messages` is how many its conversation held before the reply. */
export interface ModelCall {
  model: string;
  conversation: string;
  messages: number;
  at: string;
}

export interface JudgedAttempt
  extends Pick<Attempt, 'number' | 'candidate' | 'commit' | 'parent' | 'summary' | 'accepted' | 'checks'> {
  duplicates: Attempt['duplicates'];
  reward: Reward;
  createdAt: string;
  /** The Coder's call that submitted it. */
  call: ModelCall | null;
  /** Whether it passes hidden tests, where the run has been graded by some. */
  solved?: boolean;
}

/** A question of the Coder's, or a message of the user's. */
export interface Remark {
  type: 'question' | 'message';
  text: string;
  at: string;
}

type Kept = 'seq' | 'id' | 'status' | 'prompt' | 'base' | 'commit' | 'candidate' | 'acceptance' | 'createdAt';

export interface RunRecord extends Pick<RunRow, Kept | 'repositoryId'> {
  outcome: Outcome;
  attempts: JudgedAttempt[];
  remarks: Remark[];
  exclusions: Exclusion[];
  /** Of a run that `collect` made: the files of its task's real fix, and whether an earlier run has the same task. */
  collected?: { touched: string[]; hasTests: boolean; isRepeat: boolean };
  /** Set when this is no run, but a scored commit in the form of one. */
  scored?: ScoredCommit;
}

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
const FATE_FIELDS = ['landed', 'keepRate', 'reverted', 'verdict', 'satisfaction', 'settledReward', 'keptCommit'];
const FATE_MEMBERS = FATE_FIELDS.map((field) => sql`${field}, ${runs.outcome} -> ${field}`);
/** What datasets use of an outcome, as JSON with no nulls. The rest can be large, and changes from night to night. */
export const FATE = sql<string>`json_patch('{}', json_object(${sql.join(FATE_MEMBERS, sql`, `)}))`;
export const IS_REPLY = sql`${spans.kind} = 'model' and ${spans.errorClass} is null`;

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
  const { seq, id, repositoryId, status, prompt, base, commit, candidate, acceptance, createdAt } = runs;
  return db.$client.transaction(() => {
    const rows = db
      .select({ seq, id, repositoryId, status, prompt, base, commit, candidate, acceptance, createdAt, outcome: FATE })
      .from(runs)
      .where(and(query.where, IS_NOT_HELD_OUT))
      .orderBy(query.order)
      .limit(query.limit)
      .all();
    const records = new Map<string, RunRecord>(
      rows.map((row) => [
        row.id,
        { ...row, outcome: Outcome.parse(JSON.parse(row.outcome)), attempts: [], remarks: [], exclusions: [] },
      ]),
    );
    const ids = [...records.keys()];
    for (const { runId, ...attempt } of judgedAttempts(db, ids)) records.get(runId)?.attempts.push(attempt);
    for (const { runId, ...remark } of remarks(db, ids)) records.get(runId)?.remarks.push(remark);
    const excluded = db.select().from(exclusions).where(inArray(exclusions.runId, ids)).all();
    for (const exclusion of excluded) records.get(exclusion.runId)?.exclusions.push(exclusion);
    return [...records.values()];
  })();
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
      createdAt,
      reward: REWARD,
      call,
    })
    .from(attempts)
    .innerJoin(rewards, REWARD_OF_ATTEMPT)
    .where(inArray(runId, runIds))
    .orderBy(asc(runId), asc(number))
    .all();
}

/** Less each message that only allowed a command, which is no part of the task. */
function remarks(db: Database, runIds: string[]) {
  const type = sql<Remark['type'] | 'granted'>`coalesce(${events.event} ->> 'state', ${events.event} ->> 'type')`;
  const rows = db
    .select({ runId: events.runId, type, text: sql<string>`${events.event} ->> 'text'`, at: events.at })
    .from(events)
    .where(and(inArray(events.runId, runIds), inArray(type, ['question', 'message', 'granted'])))
    .orderBy(asc(events.runId), asc(events.id))
    .all();
  return rows.flatMap(({ type, ...row }, i) =>
    type === 'granted' || rows[i + 1]?.type === 'granted' ? [] : [{ type, ...row }],
  );
}
