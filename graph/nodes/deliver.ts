import { Problem } from '../../config/problem.ts';
import { advanceBranch } from '../../workspace/git/refs.ts';
import type { RunContext } from '../context.ts';
import { latestAttempt, parentOf } from '../history.ts';
import type { Update } from '../state.ts';

/** Points the run's branch at the accepted attempt. Merging it is for people. */
export async function deliver(context: RunContext): Promise<Update> {
  const { store, runId, repository } = context;
  const { number } = await latestAttempt(context);
  const commit = await parentOf(context);
  const { branch: earlier } = await store.runs.row(runId);

  // A branch that someone has checked out or committed to is theirs now, so a follow-up gets another.
  // The last name serves a repository with a branch called `burnish`, beside which git allows no `burnish/…`.
  for (const branch of [earlier ?? `burnish/${runId}`, `burnish/${runId}-${number}`, `burnish-${runId}-${number}`]) {
    if (!(await advanceBranch(repository, branch, commit))) continue;
    await store.runs.update(runId, { branch, commit, work: null });
    return {};
  }
  throw new Problem(
    'unavailable',
    `The change was accepted, but git made no branch for it. Make one: git branch NAME ${commit}`,
  );
}
