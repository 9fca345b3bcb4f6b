import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import { type RunFacts, readFacts } from '../../rewards/stats/facts.ts';
import { readStats, StatsFilters } from '../../rewards/stats/stats.ts';
import type { AlertCount } from '../../shapes/health/alert.ts';
import type { Fleet } from '../../shapes/health/fleet.ts';
import { Stats, Trends } from '../../shapes/health/stats.ts';
import { defineOperation } from '../operation.ts';
import { RepoName } from '../schemas.ts';
import { hasFleet, listWorkers } from './workers.ts';

export const getStats = defineOperation({
  name: 'getStats',
  input: closedObject({ repo: RepoName, ...StatsFilters.shape }),
  output: Stats,
  run: async ({ repo, ...filters }, { store, repositoryIds }) =>
    readStats(store.stats, { repositoryIds: await repositoryIds(repo) }, filters),
});

/** Of every repository in the data folder, so no server offers it. */
export const getStatsOfAll = defineOperation({
  name: 'getStatsOfAll',
  input: StatsFilters,
  output: Stats,
  run: (filters, { store }) => readStats(store.stats, {}, filters),
});

export const getTrends = defineOperation({
  name: 'getTrends',
  input: getStats.input,
  output: Trends,
  run: async (query, scope) => Trends.parse(await getStats.run(query, scope)),
});

export interface Metrics {
  repos: string[];
  runs: RunFacts[];
  alertCounts: AlertCount[];
  /** For each repository, if the server is a coordinator. */
  fleets: (Fleet & { repo: string })[];
}

export const getMetrics = defineOperation({
  name: 'getMetrics',
  input: z.object({}),
  output: z.custom<Metrics>(),
  async run(_, scope) {
    const { store, server } = scope;
    const repositoryIds = await scope.repositoryIds();
    const runs = await readFacts(store.stats, { repositoryIds });
    const repos = server?.roots ?? [];
    const fleetOf = async (repo: string) => ({ repo, ...(await listWorkers.run({ repo }, scope)) });
    const fleets = hasFleet(scope.env) ? await Promise.all(repos.map(fleetOf)) : [];
    return { repos, runs, fleets, alertCounts: await store.triage.alertCounts(repositoryIds) };
  },
});
