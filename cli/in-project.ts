import { openProject, type Project } from '../graph/project.ts';
import { findCheckout } from '../workspace/git/repository.ts';
import { type CommonOptions, repoOf, toRunId } from './command.ts';
import { withHost } from './host.ts';

/** Opens the repository that a command names, for the length of `work`. */
export async function inProject<T>(options: CommonOptions, work: (project: Project) => Promise<T>): Promise<T> {
  const root = await findCheckout(repoOf(options));
  return withHost(async (host) => work(await openProject(host, root)));
}

/** Opens the repository of a run, wherever the command is given. */
export function inProjectOfRun<T>(written: string, work: (project: Project, runId: string) => Promise<T>): Promise<T> {
  return withHost(async (host) => {
    const { id, repo } = await host.store.runs.get(toRunId(written));
    return work(await openProject(host, await findCheckout(repo)), id);
  });
}
