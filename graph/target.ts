import { messageOf } from '../config/problem.ts';
import type { RunLog } from '../store/run-log.ts';
import { defaultTarget, fetchTarget } from '../workspace/git/refs.ts';
import type { Project } from './project.ts';

/** The branch that runs start from. */
export async function targetOf({ settings, repository }: Project): Promise<string> {
  return settings.target ?? defaultTarget(repository.git);
}

export async function fetchOrWarn(
  { repository, scrub, log }: Project & { log: RunLog },
  target: string,
): Promise<void> {
  await fetchTarget(repository, target).catch((error: unknown) =>
    log.event({ type: 'warning', text: `Using ${target} as it was last fetched. ${scrub(messageOf(error))}` }),
  );
}
