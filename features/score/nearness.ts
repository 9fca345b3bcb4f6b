import type { CheckResult } from '../../shapes/check.ts';
import type { TestFile } from '../../shapes/hidden-tests.ts';
import { readChange } from '../../workspace/checks/change.ts';
import { failedIn, ranIn } from '../../workspace/checks/parse/tally.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { languageOf, withSyntaxTree } from '../../workspace/syntax.ts';
import { isSameFile } from '../../workspace/test-files.ts';
import { failingAtBase, namesTest } from '../evals/tasks/fail-to-pass.ts';

/** What a run of the tests is measured against. */
export interface Goal {
  /** The tests that were laid over the base. */
  tests: TestFile[];
  /** How many fail before any change, and are to pass. */
  toMend: number;
  /** How many are to pass in all, at least. */
  passing: number;
  /** How many may fail. */
  mayFail: number;
}

/**
 * How near an answer that fails comes to solving its task: up to 1 by the share of the failing tests that it mends, 0
 * if it changes nothing, down to -0.5 by the share of the others that it breaks, and -1 if they cannot run.
 */
export async function nearnessOf(git: Git, range: Range, failed: CheckResult | undefined, goal: Goal): Promise<number> {
  if (!failed) return 1;
  // The tests passed, and were not believed.
  if (failed.exitCode === 0) return 0;
  const { tests, toMend, passing } = goal;
  const isOwn = (file: string) => tests.some(({ path }) => isSameFile(path, file));
  const outside = failed.failures.filter((failure) => !namesTest(failure));
  const isCounted = ranIn(failed.tallies) > 0;
  const isWrecked =
    failed.timedOut ||
    outside.some(({ file }) => file && !isOwn(file)) ||
    (passing > 0 && !isCounted && !outside.some(({ file }) => file));
  if (isWrecked || ((outside.length > 0 || !isCounted) && (await breaksSyntax(git, range)))) return -1;

  const mended = toMend - (await leftToMend(failed, goal));
  // A test that is not named as failing has passed only if the runner says that it ran.
  if (mended >= 0) return isCounted && toMend > 0 ? mended / toMend : 0;
  return mended / Math.max(passing - toMend, -mended) / 2;
}

export async function leftToMend(result: CheckResult, goal: Omit<Goal, 'toMend'>): Promise<number> {
  const named = (await failingAtBase(result, goal.tests, [])).length;
  // A file that does not load may stop the whole run, and then the counts say nothing.
  if (ranIn(result.tallies) === 0 || !result.failures.every(namesTest)) return named;
  const failed = failedIn(result.tallies);
  return Math.max(failed - goal.mayFail, goal.passing - (ranIn(result.tallies) - failed), Math.min(named, 1));
}

async function breaksSyntax(git: Git, range: Range): Promise<boolean> {
  for (const { path, before = '', after = '' } of await readChange(git, range, (file) => !!languageOf(file))) {
    const language = languageOf(path);
    const isBroken = (text: string) => language && withSyntaxTree(language, text, (root) => root.hasError);
    if ((await isBroken(after)) && !(await isBroken(before))) return true;
  }
  return false;
}
