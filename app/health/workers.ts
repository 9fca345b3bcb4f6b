import { closedObject } from '../../config/validation.ts';
import { Fleet } from '../../shapes/health/fleet.ts';
import { defineOperation } from '../operation.ts';
import { RepoName } from '../schemas.ts';

export const hasFleet = (env: NodeJS.ProcessEnv): boolean => Boolean(env.BURNISH_REDIS_URL?.trim());

export const listWorkers = defineOperation({
  name: 'listWorkers',
  input: closedObject({ repo: RepoName }),
  output: Fleet,
  async run({ repo }, { store, env, repositoryIds }) {
    const ids = await repositoryIds(repo);
    // Only a coordinator clears away the rows of workers that have gone.
    if (!hasFleet(env)) return { items: [], queue: [] };
    return { items: await store.workers.list(ids), queue: await store.fleetJobs.depths(ids) };
  },
});
