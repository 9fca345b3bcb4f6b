import { openProject, type Project } from '../graph/project.ts';
import { findCheckout } from '../workspace/git/repository.ts';
import { type CommonOptions, type Result, repoOf } from './command.ts';
import { withHost } from './host.ts';

/** Opens the repository that a command names, for the length of `work`. */
export async function inProject(options: CommonOptions, work: (project: Project) => Promise<Result>): Promise<Result> {
  const root = await findCheckout(repoOf(options));
  return withHost(async (host) => work(await openProject(host, root)));
}
