// Keeps BullMQ's queues as the record has them. Redis is given ids and priorities, and nothing else.

import { Queue } from 'bullmq';
import { Problem } from '../../../config/problem.ts';
import type { Store } from '../../../store/store.ts';
import type { OpenJob } from '../../../store/tables/fleet/jobs.ts';
import { type Claiming, queueOf, type Standing, takes } from '../protocol.ts';
import { complainer, KEY_PREFIX, type RedisAddress } from '../redis.ts';

interface Options {
  redis: RedisAddress;
  fleetId: string;
  lockMs: number;
}

interface Lane {
  queue: Queue;
  /** It may be newer than the last reading of the workers. */
  keptUntil: number;
  repositories: Standing['repositories'];
}

const COMMAND_MS = 5000;

export function openQueues(store: Store, { redis, fleetId, lockMs }: Options) {
  const lanes = new Map<string, Lane>();
  const complain = complainer(redis);
  let lastSeq = 0;

  /** Says whether the queue is new. */
  function openFor(repositories: Standing['repositories']): boolean {
    const name = queueOf(fleetId, repositories);
    if (!name || lanes.has(name)) return false;
    // A command fails while Redis is away, since the next comparison makes up for it.
    const connection = { ...redis, enableOfflineQueue: false, commandTimeout: COMMAND_MS };
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const queue = new Queue(name, { connection, prefix: KEY_PREFIX, defaultJobOptions }).on('error', complain);
    lanes.set(name, { queue, repositories, keptUntil: performance.now() + lockMs });
    return true;
  }

  async function offer({ queue, repositories }: Lane, jobs: OpenJob[]): Promise<void> {
    const due = jobs.filter(
      ({ workerId, repositoryId, kind }) =>
        !workerId && repositories.some((one) => one.id === repositoryId && takes(one, kind)),
    );
    // One that has been begun goes ahead of those that have not.
    const entryOf = ({ id, kind, priority, claim }: OpenJob) => ({
      name: kind,
      data: {},
      opts: { jobId: `job-${id}`, priority: 2 * priority - Math.min(claim, 1) },
    });
    if (due.length > 0) await queue.addBulk(due.map(entryOf));
  }

  const idsIn = async (queue: Queue, states: Parameters<Queue['getRanges']>[0]) =>
    new Set((await queue.getRanges(states, 0, -1)).map((id) => id.slice('job-'.length)));

  /** The record was read first, so a job that it has as held and Redis does not has stalled, or was lost with Redis. */
  async function compare(name: string, lane: Lane, jobs: OpenJob[]): Promise<void> {
    const active = await idsIn(lane.queue, ['active']);
    const waiting = await idsIn(lane.queue, ['waiting', 'prioritized']);
    const missing = jobs.filter(({ id }) => !active.has(id) && !waiting.has(id));
    const dropped = jobs.filter(({ id, queue }) => queue === name && !active.has(id));
    for (const job of dropped) {
      if (await store.fleetJobs.free(job, { isOrphan: true })) Object.assign(job, { workerId: null, queue: null });
    }
    await offer(lane, missing);
  }

  async function drop(name: string, { queue }: Lane): Promise<void> {
    lanes.delete(name);
    await queue.obliterate({ force: true }).finally(() => queue.close());
  }

  return {
    openFor,

    /** Offers the jobs that have been made since the last call. */
    async offerNew(): Promise<void> {
      const jobs = await store.fleetJobs.open(lastSeq);
      lastSeq = jobs.at(-1)?.seq ?? lastSeq;
      await Promise.all([...lanes.values()].map((lane) => offer(lane, jobs).catch(complain)));
    },

    /** Frees the jobs that BullMQ has taken from their workers, and gives Redis any that it lacks. */
    async refill(jobs: OpenJob[], isAbsent: (workerId: string) => boolean): Promise<void> {
      for (const job of jobs) {
        // A restored record has claims from the queues of the coordinator that was lost.
        const isLost = job.workerId && (isAbsent(job.workerId) || (job.queue && !lanes.has(job.queue)));
        if (!isLost || !(await store.fleetJobs.free(job, { isOrphan: true }))) continue;
        // A worker that reaches only Redis would renew its lock for ever. A dead one's has run out.
        const entry = await lanes.get(job.queue ?? '')?.queue.getJob(`job-${job.id}`);
        await entry?.moveToWait(job.lock ?? '').catch(() => {});
      }
      const wanted = (await store.workers.rows()).map(({ repositories }) => queueOf(fleetId, repositories));
      for (const [name, lane] of lanes) {
        const isInUse = wanted.includes(name) || jobs.some(({ queue }) => queue === name);
        await (isInUse || performance.now() < lane.keptUntil ? compare(name, lane, jobs) : drop(name, lane));
      }
    },

    /** Whether BullMQ has given this job to whoever has this lock. */
    async isLocked(id: string, { queue, lock }: Claiming): Promise<boolean> {
      try {
        const entry = await lanes.get(queue)?.queue.getJob(`job-${id}`);
        return Boolean(await entry?.extendLock(lock, lockMs));
      } catch (cause) {
        throw new Problem('unavailable', 'The coordinator cannot reach Redis.', { cause, retryAfterSeconds: 1 });
      }
    },

    complain,
    close: () => Promise.all([...lanes.values()].map(({ queue }) => queue.disconnect().catch(() => {}))),
  };
}
