import { and, asc, desc, eq, isNotNull, or, type SQL, sql } from 'drizzle-orm';
import { onceEach } from '../../config/once-each.ts';
import { Problem } from '../../config/problem.ts';
import { Settings } from '../../config/settings.ts';
import type { Footing } from '../../shapes/footing.ts';
import { Outcome, wasDisowned } from '../../shapes/outcome.ts';
import { endedWell, isUnderWay, type Run, type Status } from '../../shapes/run.ts';
import { rewardOfRun } from '../../shapes/run-reward.ts';
import { type RunTerms, USUAL_TERMS } from '../../shapes/spec.ts';
import { atomically, type Database } from '../database.ts';
import { type Page, type PageQuery, readPage } from '../page.ts';
import { checkouts, inbox, lessonUses, repositories, runs, specs } from '../schema.ts';
import { attemptsOf } from './attempts.ts';
import { outgoingOf, pullRequestOf } from './deliveries/rows.ts';
import { addEvent } from './events.ts';
import { enrolmentOf } from './experiments/enrolment.ts';
import { usageOf } from './spans.ts';

export type RunRow = typeof runs.$inferSelect;
export type CommittedRun = Pick<RunRow, 'id' | 'status' | 'base' | 'branch' | 'commit' | 'work' | 'outcome'>;

/** Prepared once, since each run's owner and followers poll for it. */
const runById = onceEach((db: Database) =>
  db
    .select()
    .from(runs)
    .where(eq(runs.id, sql.placeholder('id')))
    .prepare(),
);

export function rowOf(db: Database, id: string): RunRow {
  const row = runById(db).get({ id });
  if (row) return row;
  throw new Problem('not-found', `No run has the id "${id}". \`burnish show\` and GET /v1/requests list the runs.`);
}

/** For a refresh, which must not act on a run that a message has continued since `seen` was read. */
export function rowAsSeen(db: Database, seen: RunRow): RunRow {
  const row = rowOf(db, seen.id);
  if (row.round === seen.round && row.commit === seen.commit) return row;
  throw new Problem('conflict', `Run ${seen.id} has gone on meanwhile. Refresh it again when it has stopped.`);
}

export function rowWithKey(db: Database, idempotencyKey: string): RunRow | undefined {
  return db.select().from(runs).where(eq(runs.idempotencyKey, idempotencyKey)).get();
}

const folded = (text: string) => text.normalize('NFC').toLowerCase();

/** SQLite's own `lower` and LIKE know the letter case of ASCII alone. */
const defineMentions = onceEach((db: Database) =>
  db.$client.function('mentions', { deterministic: true }, (text: string, words: string) => {
    const searched = folded(text);
    return Number(words.split(/\s+/).every((word) => searched.includes(word)));
  }),
);

function mentioning(db: Database, search: string | undefined): SQL | undefined {
  if (!search) return undefined;
  defineMentions(db);
  return sql`mentions(${runs.id} || ' ' || ${runs.prompt}, ${folded(search)})`;
}

export function updateRow(db: Database, id: string, values: Partial<RunRow>): void {
  db.update(runs).set(values).where(eq(runs.id, id)).run();
}

/** What was measured of one commit does not hold for the next. A revert and a verdict stand. */
function outcomeFor({ commit, outcome }: RunRow, next: string | null | undefined): RunRow['outcome'] {
  const earlier = Outcome.parse(outcome);
  const { landed, settledReward, settledBefore } = earlier;
  if (!landed || !commit || next === undefined || next === commit) return outcome;
  const { landing, keepRate, keepRateAt, keptCommit } = Outcome.parse({});
  const lowest = settledReward === null ? settledBefore : Math.min(settledReward, settledBefore ?? settledReward);
  const unsettled = wasDisowned(earlier) ? {} : { settledReward: null, settledBefore: lowest };
  return { ...outcome, landed: false, landing, keepRate, keepRateAt, keptCommit, ...unsettled };
}

export type RunTable = ReturnType<typeof runTable>;

export function runTable(db: Database) {
  const holdUps = new Map<string, string>();
  const specRow = (id: string) => db.select().from(specs).where(eq(specs.runId, id)).get();

  // Prepared once, since a list asks them for each run, and a rollout or a follower at each step.
  const given = sql.placeholder('id');
  const statusOf = db.select({ status: runs.status }).from(runs).where(eq(runs.id, given)).prepare();
  const messagesOf = db.select().from(inbox).where(eq(inbox.runId, given)).orderBy(asc(inbox.id)).prepare();
  const placeOf = db
    .select({ path: sql<string>`coalesce(${checkouts.path}, ${repositories.path})` })
    .from(runs)
    .innerJoin(repositories, eq(repositories.id, runs.repositoryId))
    .leftJoin(checkouts, and(eq(checkouts.id, runs.checkoutId), eq(checkouts.retired, false)))
    .where(eq(runs.id, given))
    .prepare();
  const { id, status, base, branch, commit, work, outcome } = runs;
  const committed = db
    .select({ id, status, base, branch, commit, work, outcome })
    .from(runs)
    .where(and(eq(runs.repositoryId, given), or(isNotNull(commit), isNotNull(work))))
    .orderBy(desc(runs.seq))
    .limit(sql.placeholder('limit'))
    .prepare();
  const recalledIn = db
    .select()
    .from(lessonUses)
    .where(and(eq(lessonUses.runId, given), eq(lessonUses.withheld, false)))
    .prepare();

  const toRun = (row: Omit<RunRow, 'seq'>): Run => {
    const { id, status, result, reason, prompt, base, branch, commit, work, candidate, createdAt, updatedAt } = row;
    const attempts = attemptsOf(db, id);
    const outcome = Outcome.parse(row.outcome);
    return {
      id,
      repo: placeOf.get({ id })?.path ?? '',
      status,
      result,
      cause: row.cause,
      reason: reason ?? holdUps.get(id) ?? null,
      answer: endedWell(status) ? row.answer : null,
      prompt,
      base,
      branch,
      commit,
      work,
      candidates: row.candidates,
      candidate,
      attempts,
      reward: status === 'answered' ? null : rewardOfRun({ candidate, attempts, outcome }),
      recalledLessons: recalledIn.all({ id }).map((use) => use.lessonId),
      experiment: enrolmentOf(db, id),
      usage: usageOf(db, id),
      pullRequest: row.destinations ? pullRequestOf(db, id) : null,
      deliveries: row.destinations ? outgoingOf(db, id) : [],
      outcome,
      createdBy: row.createdBy,
      createdAt,
      updatedAt,
    };
  };

  return {
    row: async (id: string): Promise<RunRow> => rowOf(db, id),

    get: async (id: string): Promise<Run> => toRun(rowOf(db, id)),

    terms: async (id: string): Promise<RunTerms> => specRow(id)?.terms ?? USUAL_TERMS,
    /** Parsed again, so that those of an earlier release get today's defaults. */
    settings: async (id: string): Promise<Settings | null> => Settings.nullable().parse(specRow(id)?.settings ?? null),
    withKey: async (idempotencyKey: string): Promise<RunRow | undefined> => rowWithKey(db, idempotencyKey),

    isUnderWay: async (id: string): Promise<boolean> => isUnderWay((statusOf.get({ id }) ?? rowOf(db, id)).status),

    async list(query: PageQuery & { status?: Status; result?: Status; search?: string }): Promise<Page<Run>> {
      const only = and(
        query.status && eq(runs.status, query.status),
        query.result && eq(runs.result, query.result),
        mentioning(db, query.search),
      );
      const page = readPage(db.select().from(runs), { table: runs, query, only });
      return { ...page, items: page.items.map(toRun) };
    },

    /** The newest runs of a repository that have made a commit, delivered or not. */
    withCommits: async (repositoryId: number, limit: number): Promise<CommittedRun[]> =>
      committed.all({ id: repositoryId, limit }),

    async update(
      id: string,
      values: Partial<Pick<RunRow, 'base' | 'target' | 'branch' | 'commit' | 'work' | 'answer'>>,
    ) {
      atomically(db, () => updateRow(db, id, { ...values, outcome: outcomeFor(rowOf(db, id), values.commit) }));
    },

    /** Gives a delivered run its rebased commit, unless a message has continued it since `seen` was read. */
    rebase: async (seen: RunRow, rebased: { base: string; commit: string }, target?: string) =>
      atomically(db, () => {
        const row = rowAsSeen(db, seen);
        updateRow(db, seen.id, { ...rebased, outcome: outcomeFor(row, rebased.commit) });
        addEvent(db, seen.id, { type: 'refreshed', ...rebased, target });
      }),

    /** Gives a follow-up its footing, and with it the files to start from. */
    standOn: async (id: string, footing: Footing) =>
      atomically(db, () => {
        updateRow(db, id, { work: footing.start === footing.parent ? null : footing.start });
        addEvent(db, id, { type: 'footing', ...footing });
      }),

    /** Shows why a running run is held up, until it is set to null. Kept in memory: the database may take no writes. */
    setHoldUp(id: string, reason: string | null): void {
      if (reason) holdUps.set(id, reason);
      else holdUps.delete(id);
    },

    /** Everything that the user has said since the request, oldest first. */
    messages: async (id: string) => messagesOf.all({ id }),

    /** Notes that the Coder has read a message. Once it has read them all, they do not start the run again. */
    markRead: async (id: string, messageId: number) =>
      atomically(db, () => {
        db.update(inbox)
          .set({ read: true })
          .where(and(eq(inbox.id, messageId), eq(inbox.runId, id)))
          .run();
        const newest = db.select().from(inbox).where(eq(inbox.runId, id)).orderBy(desc(inbox.id)).get();
        if (newest?.id !== messageId) return;
        db.update(runs)
          .set({ wake: false })
          .where(and(eq(runs.id, id), eq(runs.wake, true)))
          .run();
      }),
  };
}
