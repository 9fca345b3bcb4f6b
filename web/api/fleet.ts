import type { UseQueryResult } from '@tanstack/react-query';
import type { FleetWorker, QueueDepth } from '../../shapes/fleet.ts';
import type { Fleet } from '../../shapes/health/fleet.ts';
import { EVERY_MS, useJson } from './queries.ts';

export function useFleet(repo: string | undefined, everyMs = EVERY_MS): UseQueryResult<Fleet> {
  return useJson<Fleet>('/v1/workers', { query: { repo }, everyMs });
}

/** A server on its own has neither workers nor jobs for them. */
export function isInUse(fleet: Fleet | undefined): fleet is Fleet {
  return !!fleet && fleet.items.length + fleet.queue.length > 0;
}

/** Whether it would start a job now. What is not named may be any. */
export function takesJobs({ state, repos }: FleetWorker, { repo, kind }: Partial<QueueDepth> = {}): boolean {
  const needsModel = kind === 'run' || kind === 'advice';
  const named = repos.filter((one) => (repo ?? one.repo) === one.repo);
  return state === 'working' && named.some((one) => (needsModel ? one.refusal === null : one.takesErrands));
}

export function totalsOf({ items, queue }: Fleet) {
  const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
  const taking = items.filter((worker) => takesJobs(worker));
  return {
    workers: taking.length,
    slots: sum(taking.map(({ concurrency }) => concurrency)),
    held: sum(queue.map(({ held }) => held)),
    waiting: sum(queue.map(({ waiting }) => waiting)),
    /** Some jobs wait that no worker takes. */
    isStuck: queue.some((depth) => depth.waiting > 0 && !taking.some((worker) => takesJobs(worker, depth))),
  };
}
