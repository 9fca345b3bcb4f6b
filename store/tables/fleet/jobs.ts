import { and, asc, count, eq, gt, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import { Problem } from '../../../config/problem.ts';
import { type JobResult, PRIORITY, type QueueDepth } from '../../../shapes/fleet.ts';
import { atomically, type Database, durably } from '../../database.ts';
import { newId } from '../../ids.ts';
import type { Presence } from '../../locks/presence.ts';
import { fleetJobs as jobs, runs } from '../../schema.ts';
import { pathOf } from './workers.ts';

export type JobRow = typeof jobs.$inferSelect;
export type OpenJob = Omit<JobRow, 'errand' | 'result'>;
export type Holder = Record<'workerId' | 'token' | 'queue' | 'lock', string>;

/** One claim of a job, and the name of the token that asks under it. */
export interface Claim {
  id: string;
  claim: number;
  token: string;
}

const UNHELD = { workerId: null, token: null, queue: null, lock: null };

export function fleetJobTable(db: Database, owners: Presence) {
  const { seq, id, kind, repositoryId, priority, runId, asker, claim, workerId, token, queue, lock } = jobs;
  const { written, isOrphan } = jobs;
  const columns = { seq, id, kind, repositoryId, priority, runId, asker, claim, workerId, token, queue, lock };
  const lean = () => db.select({ ...columns, written, isOrphan }).from(jobs);
  const isOpen = isNull(jobs.result);
  const withId = eq(id, sql.placeholder('id'));

  // Prepared once, since every call of a worker passes here.
  const byId = lean().where(and(withId, isOpen)).prepare();
  const resultOf = db.select({ result: jobs.result }).from(jobs).where(withId).prepare();
  const noteWritten = db
    .update(jobs)
    .set({ written: sql`${sql.placeholder('written')}` })
    .where(withId)
    .prepare();
  const after = lean()
    .where(and(gt(seq, sql.placeholder('seq')), isOpen))
    .orderBy(asc(seq))
    .prepare();
  const unoffered = db
    .select({ runId: runs.id, repositoryId: runs.repositoryId, owner: runs.owner })
    .from(runs)
    .leftJoin(jobs, eq(runId, runs.id))
    .where(and(inArray(runs.status, ['queued', 'running']), isNull(id)))
    .orderBy(asc(runs.seq))
    .prepare();
  const cancelled = db
    .select(columns)
    .from(jobs)
    .innerJoin(runs, eq(runId, runs.id))
    .where(eq(runs.cancelRequested, true))
    .prepare();

  const update = (where: SQL | undefined, values: Partial<JobRow>) => db.update(jobs).set(values).where(where).run();

  function requireHeld({ id, claim, token }: Claim): OpenJob {
    const job = byId.get({ id });
    if (job?.claim === claim && job.token === token) return job;
    throw new Problem('conflict', `This worker does not hold the job ${id}. It has ended, or another worker has it.`);
  }

  return {
    /** Offers the fleet a job that this process waits for. A run that has a job keeps that one. */
    async ask(job: Pick<JobRow, 'kind' | 'repositoryId' | 'priority'> & Partial<Pick<JobRow, 'runId' | 'errand'>>) {
      const made = { ...job, id: newId(), asker: owners.self() };
      db.insert(jobs).values(made).onConflictDoNothing().run();
      return made.id;
    },

    /** Makes a job of each run in these repositories that is under way, and that no living process has. */
    async offerRuns(repositoryIds: number[]): Promise<void> {
      const isFree = (owner: string | null) => !owners.isAlive(owner) || owner === owners.self();
      const due = () => unoffered.all().filter((run) => repositoryIds.includes(run.repositoryId) && isFree(run.owner));
      if (due().length === 0) return;
      atomically(db, () => {
        for (const { owner, ...run } of due()) {
          const job = { ...run, id: newId(), kind: 'run', priority: PRIORITY.people } as const;
          db.insert(jobs).values(job).run();
        }
      });
    },

    /** Takes over the runs that workers have held since before this coordinator started. */
    async adoptRuns(repositoryIds: number[]): Promise<void> {
      const isServed = and(inArray(repositoryId, repositoryIds), isNull(asker));
      const served = db.select({ runId }).from(jobs).where(isServed);
      const isHandedOut = and(eq(runs.status, 'running'), inArray(runs.id, served));
      db.update(runs).set({ owner: owners.self() }).where(isHandedOut).run();
    },

    /** Oldest first. */
    open: async (afterSeq = 0): Promise<OpenJob[]> => after.all({ seq: afterSeq }),
    find: async (id: string): Promise<OpenJob | undefined> => byId.get({ id }),
    errandOf: async (jobId: string) =>
      db.select({ errand: jobs.errand }).from(jobs).where(eq(id, jobId)).get()?.errand ?? null,

    /** Those whose run someone has asked to cancel. */
    cancelled: async () => cancelled.all(),

    /** Null while the job is open, and undefined once it is gone. */
    result: async (id: string): Promise<JobResult | null | undefined> => resultOf.get({ id })?.result,

    /** Raises the job's number, unless this is the claim that it is under, made again. */
    claim: async (jobId: string, holder: Holder): Promise<(OpenJob & { isNew: boolean }) | undefined> =>
      durably(db, () => {
        const job = byId.get({ id: jobId });
        if (!job) return undefined;
        if (job.lock === holder.lock) return job.token === holder.token ? { ...job, isNew: false } : undefined;
        // Every queue that can take a job is offered it. Only in the holder's does a new lock mean that it has stalled.
        if (job.workerId && job.queue !== holder.queue) return undefined;
        const next = { ...holder, claim: job.claim + 1, written: 0, isOrphan: job.isOrphan || job.workerId !== null };
        update(eq(id, jobId), next);
        return { ...job, ...next, isNew: true };
      }),

    requireHeld,

    /**
     * Makes a claim's writes, from the one numbered `first`, but none that it has made before. Each must reach the
     * database before its first `await`. Gives how they went.
     */
    write: async (held: Claim, first: number, writes: (() => Promise<unknown>)[]) =>
      atomically(db, () => {
        const done = requireHeld(held).written;
        noteWritten.run({ id: held.id, written: Math.max(done, first + writes.length) });
        // In an object, since a transaction may not end in a promise.
        return { made: Promise.allSettled(writes.slice(Math.max(0, done - first)).map((write) => write())) };
      }).made,

    settle: async (jobId: string) => void update(eq(id, jobId), { queue: null }),

    /** Frees the job for any worker, if it is still under this claim, and in any queue that is given. One that has settled ends instead. */
    free: async (
      held: Pick<Claim, 'id' | 'claim'> & { queue?: string | null },
      { isOrphan }: { isOrphan: boolean },
    ): Promise<boolean> =>
      atomically(db, () => {
        const job = byId.get({ id: held.id });
        if (job?.claim !== held.claim || !job.workerId) return false;
        if (held.queue && held.queue !== job.queue) return false;
        const message = `The ${job.kind}'s worker has gone. Start it again.`;
        const result: JobResult | null = job.queue ? null : { problem: { kind: 'not-found', message } };
        update(eq(id, job.id), { ...UNHELD, isOrphan, result });
        return true;
      }),

    end: async (jobId: string, result: JobResult) => void update(and(eq(id, jobId), isOpen), { ...UNHELD, result }),

    /** Its worker, if it has one, is refused from now on. */
    withdraw: async (jobId: string) => void db.delete(jobs).where(eq(id, jobId)).run(),

    async withdrawAbandoned(): Promise<void> {
      const askers = db.selectDistinct({ asker }).from(jobs).all();
      const dead = askers.flatMap((row) => (row.asker && !owners.isAlive(row.asker) ? row.asker : []));
      if (dead.length > 0) db.delete(jobs).where(inArray(asker, dead)).run();
    },

    depths: async (repositoryIds: number[]): Promise<QueueDepth[]> =>
      db
        .select({ repositoryId, kind, all: count(), held: count(workerId) })
        .from(jobs)
        .where(and(inArray(repositoryId, repositoryIds), isOpen))
        .groupBy(repositoryId, kind)
        .all()
        .map(({ repositoryId, kind, all, held }) => {
          return { repo: pathOf(db, repositoryId) ?? '', kind, waiting: all - held, held };
        }),
  };
}
