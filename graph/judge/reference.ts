import { usersCheckout } from '../../workspace/git/repository.ts';
import { borrowWorktree, type Loan, type OpenWorkspace } from '../worktrees.ts';
import type { Task } from './terms.ts';

/** Lends a worktree of the repository that a task is from, so that its solution never comes where an answer's code runs. */
export function atSource<T>(
  open: OpenWorkspace & Pick<Loan, 'afresh'>,
  { standard }: Task,
  commit: string,
  work: (other: OpenWorkspace) => Promise<T>,
): Promise<T> {
  const source = { repository: usersCheckout(open.repository), settings: { ...open.settings, target: undefined } };
  return borrowWorktree({ ...open, ...source, pool: 'reference' }, commit, async (other) => {
    await other.checks.timeouts.follow([{ name: 'test', durationMs: standard?.durationMs }]);
    return work(other);
  });
}
