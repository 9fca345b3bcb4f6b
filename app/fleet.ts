// The two ends of a fleet, for the adapters that offer them.
import { z } from 'zod';
import { Problem } from '../config/problem.ts';
import type { Coordinator } from '../jobs/fleet/coordinator/coordinator.ts';
import type { WorkerOptions } from '../jobs/fleet/worker/worker.ts';
import { defineOperation } from './operation.ts';

export const getCoordinator = defineOperation({
  name: 'getCoordinator',
  input: z.object({}),
  output: z.custom<Coordinator>(),
  async run(_, { server }) {
    if (server?.coordinator) return server.coordinator;
    throw new Problem(
      'invalid',
      'This server has no fleet. Start it with the BURNISH_REDIS_URL that its workers have.',
    );
  },
});

/** No operation, since a worker has no record and no checkout. */
export async function joinFleet(options: Omit<WorkerOptions, 'errands' | 'upkeep'>) {
  const { startWorker } = await import('../jobs/fleet/worker/worker.ts');
  const { ERRANDS } = await import('./errands.ts');
  return startWorker({
    ...options,
    errands: ERRANDS,
    upkeep: async (host, signal) => (await import('../scripts/jobs/prune/worker.ts')).pruneWorker(host, signal),
  });
}
