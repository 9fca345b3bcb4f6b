// Where a worker's jobs come from. BullMQ orders them, counts the slots, renews the locks and finds stalled jobs.

import { Worker } from 'bullmq';
import type { Slot } from '../../worker.ts';
import type { Claiming } from '../protocol.ts';
import { complainer, KEY_PREFIX, type RedisAddress } from '../redis.ts';

export interface Taken extends Omit<Claiming, 'workerId'>, Pick<Slot, 'borrow'> {
  id: string;
}

interface Options {
  redis: RedisAddress;
  name: string;
  concurrency: number;
  lockMs: number;
  /** However it ends, the job leaves the queue. The coordinator offers it again if it is still to be done. */
  take(job: Taken): Promise<void>;
}

export type Intake = ReturnType<typeof openIntake>;

export function openIntake(queue: string, { redis, name, concurrency, lockMs, take }: Options) {
  let active = 0;

  function borrow(): (() => void) | undefined {
    if (active >= worker.concurrency) return undefined;
    worker.concurrency--;
    return () => void worker.concurrency++;
  }

  const worker: Worker = new Worker(
    queue,
    async ({ id = '' }, lock = '') => {
      active++;
      await take({ id: id.slice('job-'.length), queue, lock, borrow }).finally(() => active--);
    },
    {
      connection: { ...redis, maxRetriesPerRequest: null },
      prefix: KEY_PREFIX,
      name: name.replace(/[^\w.-]/g, '_'),
      concurrency,
      lockDuration: lockMs,
      stalledInterval: Math.ceil(lockMs / 8),
      // The record counts a job's crashes, and gives up on it.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      // A frozen worker can swallow the sign that a job has come, so the others look by themselves too.
      drainDelay: 1,
      runRetryDelay: 500,
    },
  );
  const complain = complainer(redis);
  // The coordinator says whose a job is.
  worker.on(
    'error',
    (error) => /^(Missing lock|Missing key|Lock mismatch|could not renew)/.test(error.message) || complain(error),
  );

  return {
    queue,
    lockMs,
    pause: () => void worker.pause(true).catch(complain),
    resume: () => void worker.resume().catch(complain),
    /** Takes no more, and resolves when the jobs under way have left the queue. */
    close: () => worker.close().catch(complain),
  };
}
