// A change can print any words, and can delete a tool. So its output only raises the doubt, and the base settles it.
import { Problem } from '../../config/problem.ts';
import { type CheckResult, type Failure, isOpaque } from '../../shapes/check.ts';
import { cannotStart } from '../../workspace/checks/cannot-start.ts';
import { failsDifferently, newFailures } from '../../workspace/checks/compare/new-violations.ts';
import { ranIn } from '../../workspace/checks/parse/tally.ts';
import { usersCheckout } from '../../workspace/git/repository.ts';
import { clip } from '../../workspace/shell/clip.ts';
import { isSameFile } from '../../workspace/test-files.ts';
import { borrowWorktree, type OpenWorkspace } from '../worktrees.ts';
import { runHiddenTests } from './hidden-tests.ts';
import { atSource } from './reference.ts';
import { ALL_PASS, namesTest, shortfallOf } from './standard.ts';
import { solutionIn } from './task-tests.ts';
import type { Task } from './terms.ts';

/** Wide, since a doubt that is wrong only costs a run of the checks. */
const TROUBLE =
  /\b(cannot|can't|could ?n[o']t|unable to|failed to|not (found|installed|available)|no such file|unavailable|denied|download|fetch|network|offline|E(NO|CONN|ACCES|PERM|TIMEDOUT)[A-Z]*)\b/i;
/** A tool that the tests start, such as a browser, fails them one by one. */
const TROUBLE_IN_TEST =
  /\bspawn(Sync)? \S+ E[A-Z]+|command not found|: not found$|executable (doesn't exist|file not found)|failed to launch|cannot run program|shared (libraries|object file)|No space left on device/im;
const MISSING = /No module named|Cannot find (module|package)|no required module|module lookup disabled/;

interface ChangeChecks<Results> {
  base: string;
  /** How the base fared before, if that is known. */
  baseline?: CheckResult[];
  /** Runs the checks on the change once more. */
  again(): Promise<Results>;
}

/** The change's results. Throws a Problem if a check fails for a fault of the machine, which says nothing of the change. */
export async function onSoundMachine<Results extends readonly CheckResult[]>(
  open: OpenWorkspace,
  results: Results,
  { base, baseline, again }: ChangeChecks<Results>,
): Promise<Results> {
  const earlier = ({ name }: CheckResult) => baseline?.find((result) => result.name === name);
  const doubted = results.filter((result) => raisesDoubt(result, earlier(result)));
  if (doubted.length === 0) return results;

  // In a worktree of its own, which nothing that the change has done can reach. Services may want the same port.
  await open.runtime.reset();
  const atBase = await borrowWorktree({ ...open, pool: 'control', afresh: true }, base, ({ checks }) =>
    checks.runAll('base again', base),
  );
  open.signal.throwIfAborted();
  for (const result of doubted) {
    const control = atBase.find(({ name }) => name === result.name);
    if (control && isMachines(result, { control, earlier: earlier(result) })) throw faultOf(control);
  }
  // The fault may have passed, or the base's set-up may have brought the tool back.
  return doubted.some(cannotStart) ? again() : results;
}

/** For an answer to a task, where the base fails too: only the task's solution can settle the doubt. */
export async function requireSoundMachine(open: OpenWorkspace, task: Task, result: CheckResult): Promise<void> {
  const { tests, standard = ALL_PASS } = task;
  const lacksModule = MISSING.test(result.output);
  // A hidden test may import what the answer was to write.
  const isHidden = ({ file = '' }: Failure) => tests.some(({ path }) => isSameFile(path, file));
  const isDoubted = (failure: Failure) =>
    TROUBLE_IN_TEST.test(failure.message) || (lacksModule && !namesTest(failure) && !isHidden(failure));
  const hasDoubt = isOpaque(result) ? lacksModule || TROUBLE.test(result.output) : result.failures.some(isDoubted);
  const solution = hasDoubt && (await solutionIn(usersCheckout(open.repository).git, task));
  if (!solution) return;

  await open.runtime.reset();
  const control = await atSource({ ...open, afresh: true }, task, solution, (other) =>
    runHiddenTests(other, { from: solution, to: solution }, task),
  );
  open.signal.throwIfAborted();
  if (control.status === 'passed' || shortfallOf(control, standard).length === 0) return;
  throw faultOf(control, "with the task's solution");
}

function raisesDoubt(result: CheckResult, earlier: CheckResult | undefined): boolean {
  if (result.status !== 'failed' || result.timedOut) return false;
  if (cannotStart(result)) return true;
  if (!earlier) return false;
  if (!isOpaque(result)) {
    return newFailures(result.failures, earlier.failures).some(({ message }) => TROUBLE_IN_TEST.test(message));
  }
  const hasFallenSilent = ranIn(earlier.tallies) > 0 && ranIn(result.tallies) === 0;
  return !failsAlike(result, earlier) && (hasFallenSilent || TROUBLE.test(result.output));
}

function isMachines(result: CheckResult, { control, earlier }: { control: CheckResult; earlier?: CheckResult }) {
  return (
    cannotStart(control) || (earlier !== undefined && failsAlike(result, control) && !failsAlike(control, earlier))
  );
}

/** Whether all that is wrong in `result` is wrong in `other`. */
function failsAlike(result: CheckResult, other: CheckResult): boolean {
  if (result.status !== 'failed' || other.status !== 'failed') return false;
  if (!isOpaque(result)) return newFailures(result.failures, other.failures).length === 0;
  return result.exitCode === other.exitCode && (result.output === other.output || !failsDifferently(result, other));
}

function faultOf({ name, command, failures, output }: CheckResult, where = 'without the change'): Problem {
  const cause = failures.find(({ message }) => TROUBLE_IN_TEST.test(message))?.message ?? output;
  return new Problem(
    'unavailable',
    `The ${name} check \`${command}\` now fails ${where} too, so the machine is at fault and the change is not judged. ` +
      'Install or mend what it needs, or have checks.setup fetch it: in the sandbox, a check has no network. ' +
      `Then try again, which for a run is to send a message.\n${clip(cause, 1000)}`,
  );
}
