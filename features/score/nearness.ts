import { namesOf, namesTest } from '../../graph/judge/standard.ts';
import type { CheckResult } from '../../shapes/check.ts';
import type { TestFile } from '../../shapes/hidden-tests.ts';
import { readChange } from '../../workspace/checks/change.ts';
import { KEPT_FAILURES } from '../../workspace/checks/compare/compare.ts';
import { failedIn, ranIn } from '../../workspace/checks/parse/tally.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { languageOf, withSyntaxTree } from '../../workspace/syntax.ts';
import { isSameFile } from '../../workspace/test-files.ts';
import { failingAtBase } from '../evals/tasks/fail-to-pass.ts';

/** What a run of the tests is measured against. */
export interface Goal {
  /** The tests that were laid over the base. */
  tests: TestFile[];
  failToPass: string[];
  /** How many tests are to run, at least. */
  ran: number;
}

/**
 * How near an answer that fails comes to solving its task: up to 1 by the share of the failing tests that it mends, 0
 * if it changes nothing, down to -0.5 by the share of the others that it breaks, and -1 if they cannot run.
 */
export async function nearnessOf(git: Git, range: Range, failed: CheckResult | undefined, goal: Goal): Promise<number> {
  if (!failed) return 1;
  // The tests passed, and were not believed.
  if (failed.exitCode === 0) return 0;
  const { tests, failToPass } = goal;
  const outside = failed.failures.filter((failure) => !namesTest(failure));
  const ran = ranIn(failed.tallies);
  const isWrecked =
    failed.timedOut ||
    outside.some(({ file }) => file && !tests.some(({ path }) => isSameFile(path, file))) ||
    (goal.ran > 0 && ran === 0 && !outside.some(({ file }) => file));
  if (isWrecked || ((outside.length > 0 || ran === 0) && (await breaksSyntax(git, range)))) return -1;
  // Only a runner's count shows that a test which is not named as failing has run.
  if (ran === 0) return 0;

  const failing = await failingAtBase(failed, tests, []);
  const wanted = new Set(failToPass);
  const own = failing.filter((name) => wanted.has(name) || isCaseOf(name, failToPass));
  // A test that did not load at the base is known by its name alone, and may turn out to be a table.
  const toMend = own.every((name) => wanted.has(name))
    ? wanted.size
    : Math.max(casesOf(failed, failToPass), own.length);
  const unrun = outside.length > 0 ? 0 : Math.max(0, goal.ran - ran);
  const unlisted =
    failed.failures.length < KEPT_FAILURES ? 0 : failedIn(failed.tallies) - namesOf(failed.failures).length;
  const mended = Math.max(0, toMend - own.length - unrun - Math.max(0, unlisted));
  const gain = mended - (failing.length - own.length);
  return gain >= 0 ? gain / Math.max(toMend, 1) : gain / Math.max(goal.ran - toMend, -gain) / 2;
}

function isCaseOf(name: string, tests: string[]): boolean {
  return tests.some((test) => name.startsWith(test) && /^([[/]| > )/.test(name.slice(test.length)));
}

/** How many times the runner says that it ran these tests. */
function casesOf({ tallies = [] }: CheckResult, tests: string[]): number {
  const titles = new Set(tests.map((test) => test.split(/ > |::/).at(-1)));
  return tallies.flatMap(({ names = [] }) => names).filter((name) => titles.has(name.split('/')[0])).length;
}

async function breaksSyntax(git: Git, range: Range): Promise<boolean> {
  for (const { path, before = '', after = '' } of await readChange(git, range, (file) => !!languageOf(file))) {
    const language = languageOf(path);
    const isBroken = (text: string) => language && withSyntaxTree(language, text, (root) => root.hasError);
    if ((await isBroken(after)) && !(await isBroken(before))) return true;
  }
  return false;
}
