import { existsSync } from 'node:fs';
import path from 'node:path';
import { Problem } from '../config/problem.ts';
import { type Host, openProject, type Project } from '../graph/project.ts';
import type { JobName } from '../scripts/nightly/jobs.ts';
import type { Scheduler } from '../scripts/nightly/scheduler.ts';
import type { Run } from '../store/shapes/run.ts';
import type { Repository } from '../workspace/git/repository.ts';

export type Served = ReturnType<typeof serving>;

/** The repositories that one server works on. A request reaches no other, even one in the same database. */
export function serving(
  host: Host,
  repositories: Repository[],
  { maxQueue, nights }: { maxQueue: number; nights: Scheduler },
) {
  const choices = repositories.map(({ root }) => root).join(', ');

  function find(name: string | undefined): Repository {
    const isNamed = ({ root }: Repository) =>
      name === undefined || root === path.resolve('/', name) || path.basename(root) === name;
    const [match, ...others] = repositories.filter(isNamed);
    if (match && others.length === 0) return match;
    const fault = match ? 'This server works on several repositories' : `This server does not work on "${name}"`;
    throw new Problem('invalid', `${fault}. Set "repo" to one of: ${choices}.`);
  }

  /** One of the repositories' own, or of their evals. */
  async function run(id: string): Promise<Run> {
    const { repositoryId } = await host.store.runs.row(id);
    const owner = (await host.store.trialSites.find(repositoryId))?.originId ?? repositoryId;
    if (repositories.some((repository) => repository.id === owner)) return host.store.runs.get(id);
    throw new Problem(
      'not-found',
      `Run ${id} belongs to a repository that this server does not work on. Serve it with --repo.`,
    );
  }

  return {
    store: host.store,

    env: host.env,

    roots: repositories.map(({ root }) => root),

    capacity: { most: maxQueue, repositoryIds: repositories.map(({ id }) => id) },

    project: (name: string | undefined): Promise<Project> => openProject(host, find(name).root),

    runNight: (name: string | undefined, only?: JobName[]) => nights.runNow(find(name), only),

    /** For listings: the one named, or all. */
    idsOf: (name: string | undefined): number[] => (name ? [find(name)] : repositories).map(({ id }) => id),

    run,

    /** The project that a run is in, which for a trial is its own. */
    async projectOf(runId: string): Promise<Project> {
      const { repo } = await run(runId);
      if (existsSync(repo)) return openProject(host, repo);
      throw new Problem('not-found', `The repository of run ${runId} is gone. Give another run.`);
    },
  };
}
