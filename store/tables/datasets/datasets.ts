import { and, asc, desc, eq, exists, gt, inArray, isNull, lt, or, sql } from 'drizzle-orm';
import type { Role } from '../../../config/models.ts';
import type { Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import type { Transcript } from '../../request-of.ts';
import {
  attempts,
  conversations,
  evals,
  evalTasks,
  exclusions,
  lessons,
  messages,
  repositories,
  rewards,
  runs,
  scoredCommits,
  spans,
} from '../../schema.ts';
import { IS_NOT_HELD_OUT } from '../evals/suites.ts';
import {
  FATE,
  IS_REPLY,
  MODEL_CALL,
  type ModelCall,
  RELATIONS,
  type RecordQuery,
  type RunRecord,
  readRecords,
  readRuns,
} from './records.ts';
import { collectedTrials, heldOutState, heldOutTasks, taskStates } from './tasks.ts';

export type TaughtLesson = Pick<
  typeof lessons.$inferSelect,
  'runId' | 'text' | 'pinned' | 'retiredBecause' | 'proposedAt'
>;

export type DatasetTable = ReturnType<typeof datasetTable>;

interface PairedQuery {
  repositoryIds: number[];
  /** The `seq` of the last run of the page before. */
  before?: number;
  limit: number;
  runId?: string;
  onlyExcluded?: boolean;
}

/** What exports read. Nothing here writes. */
export function datasetTable(db: Database) {
  const conversation = db
    .select()
    .from(conversations)
    .where(and(eq(conversations.runId, sql.placeholder('runId')), eq(conversations.name, sql.placeholder('name'))))
    .prepare();
  const bodies = db
    .select({ body: messages.body })
    .from(messages)
    .where(eq(messages.conversationId, sql.placeholder('id')))
    .orderBy(asc(messages.id))
    .prepare();

  return {
    records: async (query: RecordQuery): Promise<RunRecord[]> => readRecords(db, query),

    paired: async (query: PairedQuery): Promise<RunRecord[]> => readPaired(db, query),

    collected: async (repositoryId: number) => collectedTrials(db, repositoryId),

    heldOutTasks: async (repositoryId: number) => heldOutTasks(db, repositoryId),

    heldOutState: async (repositoryId: number) => heldOutState(db, repositoryId),

    taskStates: async (repositoryId: number) => taskStates(db, repositoryId),

    /** The repositories that have runs of their own, collected ones, scored commits or tasks. */
    async checkouts(): Promise<{ id: number; path: string }[]> {
      const withRuns = db.select({ id: runs.repositoryId }).from(runs);
      const collecting = db.select({ id: evals.repositoryId }).from(evals).where(eq(evals.purpose, 'collect'));
      const scored = db.select({ id: scoredCommits.repositoryId }).from(scoredCommits);
      const withTasks = db.select({ id: evalTasks.repositoryId }).from(evalTasks);
      const hasRows = or(...[withRuns, collecting, scored, withTasks].map((ids) => inArray(repositories.id, ids)));
      return db
        .select()
        .from(repositories)
        .where(and(isNull(repositories.originId), hasRows))
        .orderBy(asc(repositories.id))
        .all();
    },

    async transcript(runId: string, name: string): Promise<Transcript | undefined> {
      const row = conversation.get({ runId, name });
      return row && { tools: row.tools, messages: bodies.all({ id: row.id }).map(({ body }) => body) };
    },

    /** The last answered call of each of an agent's conversations. */
    async lastCalls(runId: string, agent: Role): Promise<ModelCall[]> {
      const rows = db
        .select({ call: sql`${MODEL_CALL}`.mapWith((json): ModelCall => JSON.parse(json)) })
        .from(spans)
        .where(and(eq(spans.runId, runId), eq(spans.agent, agent), IS_REPLY))
        .orderBy(asc(spans.id))
        .all();
      return [...new Map(rows.map(({ call }) => [call.conversation, call])).values()];
    },

    /** The lessons of a repository whose worth has shown, one way or the other. */
    async judgedLessons(repositoryId: number): Promise<TaughtLesson[]> {
      const { runId, text, pinned, retiredBecause, proposedAt } = lessons;
      const isJudged = sql`(${pinned} or ${retiredBecause} is not null or ${proposedAt} is not null)`;
      return db
        .select({ runId, text, pinned, retiredBecause, proposedAt })
        .from(lessons)
        .where(and(eq(lessons.repositoryId, repositoryId), isJudged))
        .all();
    },

    /** For each run after `after`, what can still change of all that the Coder's datasets draw on. */
    async states({ repositoryId, after, limit }: RecordQuery) {
      const { seq, id, status, base, commit, round } = runs;
      const excludedPairs = db
        .select({ ids: sql`group_concat(${exclusions.pairId})` })
        .from(exclusions)
        .where(eq(exclusions.runId, id));
      const fate = { id, outcome: FATE, judged: db.$count(rewards, eq(rewards.runId, id)) };
      const own = db
        .select({
          ...fate,
          seq,
          status,
          base,
          commit,
          round,
          ...RELATIONS,
          excluded: sql`(${excludedPairs})`,
        })
        .from(runs)
        .where(and(eq(runs.repositoryId, repositoryId), gt(seq, after)))
        .orderBy(asc(seq))
        .limit(limit)
        .all();
      const ids = own.flatMap((run) => run.repeats);
      const rows = db.select(fate).from(runs).where(isOneOf(id, ids)).all();
      const others = new Map(rows.map((row) => [row.id, row]));
      return own.map((run) => ({ ...run, repeats: run.repeats.map((other) => others.get(other)) }));
    },
  };
}

/** The runs that may hold a pair, newest first. Most runs have one attempt, and are never read. */
function readPaired(db: Database, query: PairedQuery): RunRecord[] {
  const { repositoryIds, before, limit, runId, onlyExcluded } = query;
  const hasExclusion = inArray(runs.id, db.select({ id: exclusions.runId }).from(exclusions));
  const laterAttempts = db
    .select({ number: attempts.number })
    .from(attempts)
    .where(and(eq(attempts.runId, runs.id), gt(attempts.number, 1)));
  const wasAltered = sql`${runs.outcome} ->> 'keptCommit' is not null`;
  const where = and(
    inArray(runs.repositoryId, repositoryIds),
    IS_NOT_HELD_OUT,
    before === undefined ? undefined : lt(runs.seq, before),
    runId === undefined ? undefined : eq(runs.id, runId),
    onlyExcluded ? hasExclusion : or(exists(laterAttempts), wasAltered, hasExclusion),
  );
  return readRuns(db, { where, order: desc(runs.seq), limit });
}
