import type { Scrub } from '../../config/secrets/scrub.ts';
import { type CheckName, type CheckResult, type Failure, RUNNER_CHECKS } from '../../shapes/check.ts';
import type { Listings } from '../git/files/listings.ts';
import { quietMoment } from '../runtime/reads.ts';
import { clip, oneLine } from '../shell/clip.ts';
import type { CommandResult } from '../shell/shell.ts';
import { newFailures } from './compare/new-violations.ts';
import { accountOf, portable } from './parse/account.ts';
import { failedIn, namingTests, ranIn } from './parse/tally.ts';
import { partsOf } from './parts.ts';
import { failsAgain, onlyFailed } from './rerun.ts';

const KEPT_OUTPUT = 100_000;
const SLOW_MS = 60_000;

export interface CheckRun {
  name: CheckName;
  command: string;
  /** The worktree's root. */
  root: string;
  listings?: Listings;
  /** For the reports that the check writes. */
  scrub: Scrub;
  /** False for a quick or filtered run of the Coder's, on which no verdict rests. */
  isJudged: boolean;
  /** The Coder is waiting, and would rather read a slow suite's failure than see it run twice. */
  isAwaited?: boolean;
  /** Whether a failure stands without a second run. */
  isFinal?(result: CheckResult): boolean;
  /** Awaited before any test is run again, so that what runs beside the tests cannot make them fail twice. */
  beforeRerun?(): Promise<void>;
  /** Runs a command under the check's time limit, with `env` added, and traces it. */
  execute(command: string, env?: Record<string, string>): Promise<CommandResult & { durationMs: number }>;
}

/** Runs one check on the files as they are, and reads its output. Tests that fail are run again, first alone. */
export async function runCheck(check: CheckRun): Promise<CheckResult> {
  const isTallied = check.isJudged && RUNNER_CHECKS.includes(check.name);
  const first = await runOnce(check, isTallied);
  if (check.isAwaited && (first.durationMs ?? 0) > SLOW_MS) return first;
  if (!isTallied || !deservesRerun(first) || check.isFinal?.(first)) return first;
  await check.beforeRerun?.();

  const command = await onlyFailed(first, check.root);
  const alone = command ? await runOnce({ ...check, command }, true) : undefined;
  // The runner may have ignored the selection, and then that was the second run. A part that was left out may count no tests.
  const ran = ranIn(first.tallies);
  const wasWhole = ran > 0 && ranIn(alone?.tallies) === ran && partsOf(first.command).length === 1;
  if (alone && wasWhole) return reconcileRuns(first, { ...alone, command: first.command });
  if (alone && failsAgain(first, alone)) return first;
  // To pass alone proves nothing: so does a test that another one breaks.
  return reconcileRuns(first, await runOnce(check, true));
}

async function runOnce(check: CheckRun, isNamed: boolean): Promise<CheckResult> {
  const { name, command, root, execute } = check;
  const since = await quietMoment();
  const { exitCode, timedOut, isOverLimit, output, durationMs } = await execute(
    isNamed ? namingTests(command, root) : command,
  );
  const { failures, tallies } = await accountOf(check, { output, since, hasPassed: exitCode === 0 });
  const status = exitCode === 0 ? 'passed' : 'failed';
  const result = { name, command, status, exitCode, timedOut, failedAtBase: false, durationMs, tallies } as const;

  if (status === 'passed' && failedIn(tallies) === 0) return { ...result, failures: [], output: '' };
  // Where there are failures, readers are shown those in place of the output, which names the limit.
  return { ...result, failures: isOverLimit ? [] : failures, output: clip(portable(output, root), KEPT_OUTPUT) };
}

/** From 126 on, the command could not start or was killed. */
function deservesRerun({ exitCode }: CheckResult): boolean {
  return exitCode !== null && exitCode > 0 && exitCode < 126;
}

/** What two runs of one check on the same files come to, the first of which failed. */
export function reconcileRuns(first: CheckResult, second: CheckResult): CheckResult {
  if (second.status === 'passed') {
    // A run that passes by doing less has not shown that the failing tests can pass.
    if (ranIn(second.tallies) < ranIn(first.tallies) || failedIn(second.tallies) > 0) return first;
    const unnamed: Failure = { message: oneLine(first.output, 300) || `Exit status ${first.exitCode}` };
    return { ...second, flaky: first.failures.length > 0 ? first.failures : [unnamed] };
  }
  if (!isFullAccount(first) || !isFullAccount(second) || ranIn(first.tallies) !== ranIn(second.tallies)) return first;

  const onlyFirst = newFailures(first.failures, second.failures);
  const flaky = [...onlyFirst, ...newFailures(second.failures, first.failures)];
  const failures = first.failures.filter((failure) => !onlyFirst.includes(failure));
  // With no test that failed twice there is still no green run, and a runner that stops early hides what follows.
  return failures.length > 0 ? { ...first, failures, flaky } : first;
}

function isFullAccount({ failures, tallies, timedOut }: CheckResult): boolean {
  return !timedOut && ranIn(tallies) > 0 && failures.length > 0 && failures.every(({ test }) => test);
}
