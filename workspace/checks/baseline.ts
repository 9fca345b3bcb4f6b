import { createHash } from 'node:crypto';
import { VERSION } from '../../config/package-file.ts';
import { Problem } from '../../config/problem.ts';
import type { RunLog } from '../../store/run-log.ts';
import type { CheckResult } from '../../store/shapes/check.ts';
import type { Store } from '../../store/store.ts';
import { treeOf } from '../git/refs.ts';
import type { Repository } from '../git/repository.ts';
import { clip, oneLine } from '../shell/clip.ts';
import type { Worktree } from '../worktree.ts';
import type { Checks } from './checks.ts';

/** The shell's statuses for a program that cannot be executed, and for one that is not there. */
const CANNOT_START = [126, 127];
/** Python or Node lacks the tool itself, or a package. A missing file of the project may be the very thing to build. */
const MISSING_TOOL =
  /^\S*python[\d.]*: No module named |^ +requireStack: \[\]|^Error.*: Cannot find (package|module) '[^./]/m;

interface BaselineOptions {
  store: Store;
  repository: Repository;
  worktree: Worktree;
  checks: Checks;
  log: RunLog;
  runId: string;
  round: number;
}

/** How the checks fare on `commit`. They run once per tree and set of commands, for all runs and processes. */
export async function baselineOf(
  commit: string,
  { store, repository, worktree, checks, log, runId, round }: BaselineOptions,
): Promise<CheckResult[]> {
  const tree = await treeOf(repository.git, commit);
  const key = createHash('sha1')
    .update(JSON.stringify([VERSION, tree, checks.commands]))
    .digest('hex');
  const ownKey = `${key}:${runId}:${round}`;
  const cached = (await store.baselines.get(repository.id, key)) ?? (await store.baselines.get(repository.id, ownKey));
  if (cached) return cached;

  const results = await worktree.leavingNoTrace(async () => {
    await worktree.restore(tree);
    return checks.runAll('base');
  });
  for (const result of results) requireRunnable(result);

  // A failure in no known format may be the machine's and not the tree's, so later runs do not rely on it.
  const opaque = results.filter(({ status, failures }) => status === 'failed' && failures.length === 0);
  for (const { name, command, output } of opaque) {
    await log.event({
      type: 'warning',
      text: `The ${name} check \`${command}\` fails before any change: ${oneLine(output, 200) || 'no output'}`,
    });
  }
  await store.baselines.put(repository.id, opaque.length > 0 ? ownKey : key, results);
  return results;
}

/** A check that cannot run on the untouched base is the set-up's fault, and must never be held against the Coder. */
function requireRunnable({ name, command, exitCode, timedOut, output, failures }: CheckResult): void {
  const check = `The ${name} check \`${command}\``;
  if (timedOut) {
    throw new Problem(
      'unavailable',
      `${check} timed out before any change was made. Raise limits.commandSeconds in burnish.json.`,
    );
  }
  if (CANNOT_START.includes(exitCode ?? 0) || (failures.length === 0 && MISSING_TOOL.test(output))) {
    throw new Problem(
      'unavailable',
      `${check} cannot start. Install what it needs, or mend checks.${name} or checks.setup in burnish.json.\n${clip(output, 1000)}`,
    );
  }
}
