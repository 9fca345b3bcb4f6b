// What a server works on, and what it does beside answering requests.
import { z } from 'zod';
import { messageOf, Problem } from '../config/problem.ts';
import { loadSettings } from '../config/settings-file.ts';
import { approvedMigrations } from '../features/batches/attend.ts';
import { dueDeliveries } from '../features/delivery/due.ts';
import { createEpisodes } from '../features/episodes/episodes.ts';
import { requireAgents, requireRunnable } from '../features/requests/preconditions.ts';
import { RUN_HOOKS } from '../features/requests/see-through.ts';
import { newAlerts } from '../features/triage/alerts.ts';
import type { Coordinator } from '../jobs/fleet/coordinator/coordinator.ts';
import { noteModels } from '../jobs/fleet/model-variables.ts';
import { type Host, openProject } from '../jobs/project.ts';
import { queuedRuns } from '../jobs/runs.ts';
import { createWorker, type Worker } from '../jobs/worker.ts';
import { prepareStats } from '../rewards/stats/stats.ts';
import { createScheduler, type Scheduler } from '../scripts/nightly/scheduler.ts';
import { LOCK_SECONDS } from '../shapes/fleet.ts';
import { describeWrongChoice, isNamed } from '../shapes/repository.ts';
import type { Repository } from '../workspace/git/repository.ts';
import { type Context, contextOf, type Reach } from './context.ts';
import { defineOperation } from './operation.ts';

const Serving = z.object({
  roots: z.array(z.string()).describe('The checkouts to serve'),
  concurrency: z.int().describe('The most runs and rivals at once'),
  lockSeconds: z.number().optional().describe('How long a silent worker keeps a job'),
  maxQueue: z.int().describe('The most runs that may wait'),
  nightly: z.boolean().describe("Whether this server keeps the repositories' nightly schedules"),
});

export interface ServerWork {
  /** For the server's requests. */
  context: Context;
  worker: Worker;
  /** Its runs go to a fleet, and its own worker starts none. */
  isCoordinator: boolean;
  /** Gives the worker its sources: runs, deliveries, migrations, alerts and nights. */
  start(): Promise<void>;
  /** Stops the worker, and ends the episodes. */
  stop(): Promise<unknown>;
}

export const prepareServer = defineOperation({
  name: 'prepareServer',
  input: Serving,
  output: z.custom<ServerWork>(),
  async run({ roots, concurrency, maxQueue, nightly, lockSeconds = LOCK_SECONDS }, { store, env, onWarning }) {
    const host = { store, env };
    const projects = await Promise.all(roots.map((root) => openProject(host, root)));
    const repositories = projects.map(({ repository }) => repository);
    const coordinator = await coordinatorFor(host, { repositories, concurrency, lockSeconds });
    for (const project of projects) {
      await requireRunnable(project).catch((error: unknown) => {
        onWarning?.(`Requests for ${project.repository.root} will be refused. ${messageOf(error)}`);
      });
    }

    const worker = createWorker({ concurrency });
    const nights = createScheduler(host, worker);
    const reach = servedReach(host, repositories, { maxQueue, nights, coordinator });
    const { ids, capacity, episodes } = reach.server;

    async function start(): Promise<void> {
      await prepareStats(store.stats, { repositoryIds: ids });
      const sources = [
        coordinator?.source ?? queuedRuns(host, runnable(host, repositories), RUN_HOOKS),
        dueDeliveries({ ...host, capacity }, repositories),
        approvedMigrations(host, repositories),
        newAlerts(store, ids),
        ...(nightly ? repositories.map(nights.sourceFor) : []),
      ];
      for (const source of sources) worker.takeFrom(source);
    }

    const stop = () => Promise.all([worker.stop(), episodes.close(), coordinator?.close()]);
    return { context: contextOf(reach), worker, isCoordinator: coordinator !== undefined, start, stop };
  },
});

async function coordinatorFor(
  host: Host,
  { repositories, concurrency, lockSeconds }: { repositories: Repository[]; concurrency: number; lockSeconds: number },
): Promise<Coordinator | undefined> {
  if (host.env.BURNISH_REDIS_URL?.trim()) {
    const { openCoordinator } = await import('../jobs/fleet/coordinator/coordinator.ts');
    const coordinator = await openCoordinator(host, { repositories, lockMs: lockSeconds * 1000, hooks: RUN_HOOKS });
    await noteModels(host);
    return coordinator;
  }
  if (concurrency > 0) return undefined;
  throw new Problem(
    'invalid',
    'With --concurrency 0 only a fleet could run anything. Set BURNISH_REDIS_URL, or give 1 or more.',
  );
}

/** The repositories that one server works on. A request reaches no other, even one in the same database. */
function servedReach(
  host: Host,
  repositories: Repository[],
  { maxQueue, nights, coordinator }: { maxQueue: number; nights: Scheduler; coordinator?: Coordinator },
) {
  const { store } = host;
  const ids = [...new Set(repositories.map(({ id }) => id))];
  const roots = repositories.map(({ root }) => root);

  function find(name: string | undefined): Repository {
    const named = repositories.filter(({ root }) => isNamed(root, name));
    // A lesson or a ticket names its repository by one of its checkouts, which need not be the one that is served.
    const isItsRepository = ({ id }: Repository) => store.repositories.row(id)?.path === name;
    const [match = repositories.find(isItsRepository), ...others] = named;
    if (match && others.length === 0) return match;
    throw new Problem('invalid', describeWrongChoice(roots, name, 'Set "repo" to'));
  }

  async function ownerOf(runId: string): Promise<Repository> {
    const { repositoryId } = await store.runs.row(runId);
    const ownerId = (await store.trialRepositories.find(repositoryId))?.originId ?? repositoryId;
    const owner = repositories.find(({ id }) => id === ownerId);
    if (owner) return owner;
    throw new Problem(
      'not-found',
      `Run ${runId} belongs to a repository that this server does not work on. Serve it with --repo.`,
    );
  }

  return {
    ...host,
    repository: async (name) => find(name),
    async project(name) {
      const { id, root } = find(name);
      const project = await openProject(host, root);
      if (project.repository.id === id) return project;
      throw new Problem('conflict', `${root} holds another repository now. Restart the server to work on that.`);
    },
    repositoryIds: async (name) => (name ? [find(name).id] : ids),
    async requireRun(id) {
      await ownerOf(id);
    },
    server: {
      ids,
      roots,
      capacity: { most: maxQueue, repositoryIds: ids },
      nights,
      coordinator,
      episodes: createEpisodes(),
      ownerOf,
    },
  } satisfies Reach;
}

/** Looking for a sandbox that does not work starts a process each time. */
const RECHECK_AFTER_MS = 1000;

/** A server that lacks the keys or the sandbox for a repository's runs leaves them alone, rather than fail them all. */
export function runnable({ env }: Host, repositories: Repository[]): () => Promise<number[]> {
  const ready = new Set<number>();
  let nextCheckAt = 0;
  return async () => {
    if (performance.now() < nextCheckAt) return [...ready];
    for (const repository of repositories.filter(({ id }) => !ready.has(id))) {
      try {
        requireAgents({ settings: await loadSettings(repository.root), env, repository });
        ready.add(repository.id);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
    }
    nextCheckAt = performance.now() + RECHECK_AFTER_MS;
    return [...ready];
  };
}
