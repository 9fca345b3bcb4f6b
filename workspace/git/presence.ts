// Neither question makes a partial clone download anything.

import type { Git } from './git.ts';
import { toLines } from './quoting.ts';

/** Those of `commits` that git has. */
export async function presentAmong(git: Git, commits: string[]): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin'];
  return new Set((await git.text(args, { input: toLines(commits) })).split('\n').filter(Boolean));
}

/**
 * Whether git has all their files and history. A ref to any other commit would damage the repository. What `refs`
 * reach is not looked at, and if one of them is gone the answer is no.
 */
export function areWhole(git: Git, commits: string[], refs = ['--all']): Promise<boolean> {
  const args = ['rev-list', '--quiet', '--objects', '--missing=allow-promisor', '--stdin', '--not', ...refs];
  return git.text(args, { input: toLines(commits) }).then(
    () => true,
    () => false,
  );
}

export async function wholeAmong(git: Git, commits: string[]): Promise<Set<string>> {
  const whole = new Set(commits);
  if (whole.size === 0 || (await areWhole(git, commits))) return whole;
  for (const commit of whole) if (!(await areWhole(git, [commit]))) whole.delete(commit);
  return whole;
}
