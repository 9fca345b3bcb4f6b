import { createHash } from 'node:crypto';
import { VERSION } from '../../config/package-file.ts';
import { Problem } from '../../config/problem.ts';
import type { CheckResult } from '../../store/shapes/check.ts';
import type { Store } from '../../store/store.ts';
import { treeOf } from '../git/refs.ts';
import type { Repository } from '../git/repository.ts';
import { clip } from '../shell/clip.ts';
import type { Worktree } from '../worktree.ts';
import type { Checks } from './checks.ts';

/** The shell's statuses for a program that cannot be executed, and for one that is not there. */
const CANNOT_START = [126, 127];
const MISSING_PYTHON_TOOL = /^\S*python[\d.]*: No module named /m;

/** How the checks fare on `commit`. They run once per tree and set of commands, for all runs and processes. */
export async function baselineOf(
  commit: string,
  { store, repository, worktree, checks }: { store: Store; repository: Repository; worktree: Worktree; checks: Checks },
): Promise<CheckResult[]> {
  const tree = await treeOf(repository.git, commit);
  const key = createHash('sha1')
    .update(JSON.stringify([VERSION, tree, checks.commands]))
    .digest('hex');
  const cached = await store.baselines.get(repository.id, key);
  if (cached) return cached;

  const results = await worktree.leavingNoTrace(async () => {
    await worktree.restore(tree);
    return checks.runAll('base');
  });
  for (const result of results) requireRunnable(result);
  await store.baselines.put(repository.id, key, results);
  return results;
}

/** A check that cannot run on the untouched base is the set-up's fault, and must never be held against the Coder. */
function requireRunnable({ name, command, exitCode, timedOut, output }: CheckResult): void {
  const check = `The ${name} check \`${command}\``;
  if (timedOut) {
    throw new Problem(
      'unavailable',
      `${check} timed out before any change was made. Raise limits.commandSeconds in burnish.json.`,
    );
  }
  if (CANNOT_START.includes(exitCode ?? 0) || MISSING_PYTHON_TOOL.test(output)) {
    throw new Problem(
      'unavailable',
      `${check} cannot start. Install what it needs, or mend checks.${name} or checks.setup in burnish.json.\n${clip(output, 1000)}`,
    );
  }
}
