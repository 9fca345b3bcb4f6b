// A server's side of its fleet. All that it must not lose is in the record, so it can be killed at any moment.

import { EventEmitter, setMaxListeners } from 'node:events';
import path from 'node:path';
import { messageOf, Problem, shuttingDown } from '../../../config/problem.ts';
import { SETTINGS_FILE } from '../../../config/settings-file.ts';
import { until } from '../../../config/wait.ts';
import { CANCELLED } from '../../../shapes/run.ts';
import { newId } from '../../../store/ids.ts';
import type { Claim, OpenJob } from '../../../store/tables/fleet/jobs.ts';
import { startGitsInBackground } from '../../../workspace/git/git.ts';
import { createTurns, type InTurn } from '../../../workspace/git/locks.ts';
import type { Repository } from '../../../workspace/git/repository.ts';
import { entryAt } from '../../../workspace/paths.ts';
import { releaseRun } from '../../execute.ts';
import { type Host, openProject } from '../../project.ts';
import { sweep } from '../../recovery/sweep.ts';
import type { Job, Source } from '../../worker.ts';
import { coordinatorLock } from '../ask.ts';
import { needsOf } from '../mirror/fitness.ts';
import { installationOf } from '../mirror/order.ts';
import { serveProject } from '../mirror/serve.ts';
import type { Batch, Claiming, News, Order, Standing, Terms } from '../protocol.ts';
import { redisOptionsIn } from '../redis.ts';
import { type Answering, answering } from './calls.ts';
import { begin, type Desk, type RunHooks, reopen } from './orders.ts';
import { openQueues } from './queues.ts';
import { tellStranded } from './stranded.ts';

export type Coordinator = Awaited<ReturnType<typeof openCoordinator>>;

interface Options {
  repositories: Repository[];
  lockMs: number;
  hooks: RunHooks;
}

/** A job's claims and calls take turns, so that none of an old claim's is still under way when a new one begins. */
interface Seat {
  inTurn: InTurn;
  open?: { claim: number; desk: Desk; answer: Answering };
}

const REFILL_MS = 1000;
const LONGEST_WAIT_MS = 5000;

export async function openCoordinator(host: Host, { repositories, lockMs, hooks }: Options) {
  const { store } = host;
  const { fleetJobs, workers } = store;
  const repositoryIds = [...new Set(repositories.map(({ id }) => id))];
  const redis = redisOptionsIn(host.env);
  startGitsInBackground();
  const unlock = await lockAll(host, repositoryIds);
  const [fleetId, startId, startedAt] = [await installationOf(store), newId(), performance.now()];
  const queues = openQueues(store, { redis, fleetId, lockMs });
  const isOwn = ({ id }: { id: number }) => repositoryIds.includes(id);
  for (const worker of await workers.rows()) queues.openFor(worker.repositories.filter(isOwn));
  await fleetJobs.adoptRuns(repositoryIds);

  const explainWaits = tellStranded(store);
  const seats = new Map<string, Seat>();
  // After a restart, each worker has most of a lock's time to be heard of again.
  const graceAt = startedAt - 0.2 * lockMs;
  const heardAt = new Map<string, number>();
  const isAbsent = (workerId: string) => performance.now() - (heardAt.get(workerId) ?? graceAt) > lockMs;
  const onCancel = new EventEmitter();
  setMaxListeners(0, onCancel);
  let cancelled: Awaited<ReturnType<typeof fleetJobs.cancelled>> = [];
  let [lookAt, refillAt] = [0, 0];
  let isClosed = false;

  function requireOpen(): void {
    if (isClosed) throw shuttingDown('Workers wait for it.');
  }

  const termsId = () =>
    [startId, ...repositories.map(({ root }) => entryAt(path.join(root, SETTINGS_FILE))?.mtimeMs)].join();

  function seatOf(id: string): Seat {
    requireOpen();
    const seat = seats.get(id) ?? { inTurn: createTurns() };
    seats.set(id, seat);
    return seat;
  }

  async function opened(held: Claim) {
    const job = fleetJobs.requireHeld(held);
    const seat = seatOf(held.id);
    if (seat.open?.claim === held.claim) return seat.open;
    const desk = await reopen(host, job, hooks);
    seat.open = { claim: held.claim, desk, answer: answering(held, desk, hooks) };
    return seat.open;
  }

  async function refill(): Promise<void> {
    await fleetJobs.withdrawAbandoned();
    await workers.forgetLongSilent();
    const jobs = (await fleetJobs.open()).filter(({ repositoryId }) => repositoryIds.includes(repositoryId));
    const open = new Set(jobs.map(({ id }) => id));
    for (const id of seats.keys()) if (!open.has(id)) seats.delete(id);
    await queues.refill(jobs, isAbsent).catch(queues.complain);
    if (performance.now() - startedAt > lockMs) await explainWaits(jobs);
    refillAt = performance.now() + REFILL_MS;
  }

  /** No worker need be free for that. Among rivals, one has to be chosen first. */
  async function cancelUnheld({ id, runId }: Pick<OpenJob, 'id' | 'runId'>): Promise<void> {
    if (!runId || (await fleetJobs.find(id))?.workerId !== null || (await store.rivals.of(runId)).length > 0) return;
    await releaseRun(host, runId, CANCELLED, hooks);
  }

  const swept = sweep(host);

  /** This reads every run under way, so among thousands it rests for longer. */
  async function look(): Promise<void> {
    const from = performance.now();
    await fleetJobs.offerRuns(repositoryIds);
    cancelled = (await fleetJobs.cancelled()).filter((job) => repositoryIds.includes(job.repositoryId));
    if (cancelled.length > 0) onCancel.emit('wake');
    lookAt = from + Math.min(50 * (performance.now() - from), REFILL_MS / 2);
  }

  async function due(): Promise<Job[]> {
    await swept;
    if (performance.now() >= lookAt) await look();
    return [
      { id: 'offer', run: queues.offerNew },
      ...(performance.now() >= refillAt ? [{ id: 'refill', run: refill }] : []),
      ...cancelled
        .filter(({ workerId }) => !workerId)
        .map((job) => ({ id: job.id, run: () => seatOf(job.id).inTurn(() => cancelUnheld(job)) })),
    ];
  }

  const source: Source = {
    complaint: 'No job can be given to the fleet.',
    onDrain: 'continue',
    everyMs: 50,
    due,
    close: () => void queues.close(),
  };

  return {
    source,

    /** Refuses workers from now on, and resolves when none of their calls is under way. */
    async close(): Promise<void> {
      isClosed = true;
      await Promise.all([...seats.values()].map(({ inTurn }) => inTurn(async () => {})));
      unlock();
    },

    async terms(): Promise<Terms> {
      const offers = repositoryIds.map(async (id) => {
        const repo = repositories.find((one) => one.id === id)?.root ?? '';
        const needs = openProject(host, repo).then(needsOf);
        return { id, repo, needs: await needs.catch((error: unknown) => ({ refusal: messageOf(error) })) };
      });
      return { fleetId, lockMs, repositories: await Promise.all(offers) };
    },

    /** Answers as soon as there is news, or after a few seconds. */
    async news({ held, waits, ...worker }: Standing, token: string, signal: AbortSignal): Promise<News> {
      await workers.see({ ...worker, token });
      heardAt.set(worker.id, performance.now());
      if (queues.openFor(worker.repositories.filter(isOwn))) refillAt = 0;

      const lost: News['lost'] = [];
      for (const { id, claim } of held) {
        const job = await fleetJobs.find(id);
        if (job?.claim !== claim || job.workerId !== worker.id) lost.push({ id, claim });
      }
      const known = new Set(held.flatMap(({ id, isCancelled }) => (isCancelled ? id : [])));
      const fresh = () => cancelled.flatMap(({ id, workerId }) => (workerId === worker.id && !known.has(id) ? id : []));
      if (waits && lost.length === 0) {
        const endsAt = performance.now() + Math.min(lockMs / 3, LONGEST_WAIT_MS);
        await until(() => fresh().length > 0 || performance.now() >= endsAt, {
          signal,
          wakeUps: onCancel,
          everyMs: 250,
        });
      }
      return { termsId: termsId(), lost, cancelled: fresh() };
    },

    async leave(workerId: string, token: string): Promise<void> {
      if ((await workers.rows()).some((row) => row.id === workerId && row.token === token))
        await workers.forget(workerId);
    },

    /** Null if the job is not this worker's to do. */
    async claim(id: string, claiming: Claiming, token: string): Promise<Order | null> {
      if (!(await fleetJobs.find(id)) || !(await queues.isLocked(id, claiming))) return null;
      const seat = seatOf(id);
      return seat.inTurn(async () => {
        const job = await fleetJobs.claim(id, { ...claiming, token });
        const begun = job && (await begin(host, job, hooks));
        if (!begun) return null;
        const { order, desk } = begun;
        seat.open = { claim: order.claim, desk, answer: answering({ id, claim: order.claim, token }, desk, hooks) };
        return order;
      });
    },

    async answer(held: Claim, batch: Batch) {
      // Under too much load a worker's request for news may wait to be accepted, while its calls get through.
      heardAt.set(fleetJobs.requireHeld(held).workerId ?? '', performance.now());
      return seatOf(held.id).inTurn(async () => (await opened(held)).answer(batch));
    },

    /** Git's requests, for one of the job's projects. */
    async serve(held: Claim, { name, request, path }: { name: string; request: Request; path: string }) {
      const { projects } = (await opened(held)).desk;
      return serveProject((name === 'source' && projects.source) || projects.project, request, path);
    },
  };
}

/** Its locks tell other processes that there is a fleet to ask. */
async function lockAll({ store }: Host, repositoryIds: number[]): Promise<() => void> {
  let unlock = () => {};
  const closed = new Promise<void>((resolve) => {
    unlock = resolve;
  });
  const hold = (id: number) =>
    new Promise<void>((resolve, reject) => {
      const keep = () => Promise.all([resolve(), closed]);
      store.exclusively(coordinatorLock(id), keep, { signal: AbortSignal.timeout(5000) }).catch(reject);
    });
  await Promise.all(repositoryIds.map(hold)).catch(() => {
    unlock();
    throw new Problem('conflict', 'Another coordinator serves this repository from the same data. Stop it first.');
  });
  return unlock;
}
