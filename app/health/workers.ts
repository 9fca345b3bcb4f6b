import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import { FleetWorker, QueueDepth } from '../../shapes/fleet.ts';
import { defineOperation } from '../operation.ts';
import { RepoName } from '../schemas.ts';

export const Fleet = z.object({ items: z.array(FleetWorker), queue: z.array(QueueDepth) });
export type Fleet = z.infer<typeof Fleet>;

export const listWorkers = defineOperation({
  name: 'listWorkers',
  input: closedObject({ repo: RepoName }),
  output: Fleet,
  async run({ repo }, { store, env, repositoryIds }) {
    const ids = await repositoryIds(repo);
    // Only a coordinator clears away the rows of workers that have gone.
    if (!env.BURNISH_REDIS_URL?.trim()) return { items: [], queue: [] };
    return { items: await store.workers.list(ids), queue: await store.fleetJobs.depths(ids) };
  },
});
