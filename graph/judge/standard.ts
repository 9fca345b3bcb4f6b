import { type CheckResult, type Failure, isOpaque } from '../../shapes/check.ts';
import type { Standard } from '../../shapes/hidden-tests.ts';
import { failedIn, ranIn } from '../../workspace/checks/parse/tally.ts';
import { isSameFile } from '../../workspace/test-files.ts';

export const ALL_PASS: Standard = { ran: 0, ignored: [], mayFail: 0, durationMs: 0 };

/** A failure with no test is a file that did not load. */
export function nameOf({ file, test }: Pick<Failure, 'file' | 'test'>): string {
  return [...new Set([file, test])].filter(Boolean).join(' > ') || 'an error outside the tests';
}

/** Node's runner reports a file that does not load as a test with the file's name. */
export function namesTest({ file = '', test }: Failure): boolean {
  return test !== undefined && !isSameFile(file, test) && !isSameFile(test, file);
}

export function namesOf(failures: Failure[] = []): string[] {
  return [...new Set(failures.map(nameOf))];
}

/** The standard that each of these runs of the tests meets. `flaky` tests may fail as well. */
export function standardOf(results: CheckResult[], flaky: string[] = []): Standard {
  const failing = namesOf(results.flatMap(({ failures }) => failures));
  const unsteady = [...new Set([...flaky, ...namesOf(results.flatMap((result) => result.flaky ?? []))])];
  return {
    ran: Math.min(...results.map(({ tallies }) => ranIn(tallies))),
    ignored: [...new Set([...failing, ...unsteady])],
    mayFail: Math.max(...results.map(({ tallies }) => failedIn(tallies))) + unsteady.length,
    durationMs: Math.max(...results.map(({ durationMs = 0 }) => durationMs)),
  };
}

/** A fix that works every other time is none, so a failure of what it was to mend stands without a second run. */
export function leavesUnmended({ failures }: CheckResult, failToPass: string[]): boolean {
  return failures.some((failure) => !namesTest(failure) || failToPass.some((name) => nameOf(failure).startsWith(name)));
}

/** How a run of the tests falls short of a standard: the failing tests, or else what is amiss. Empty if it meets it. */
export function shortfallOf(result: CheckResult, { ran, ignored, mayFail }: Standard): string[] {
  if (result.timedOut) return ['The tests timed out.'];
  const failing = namesOf(result.failures).filter((name) => !ignored.includes(name));
  if (failing.length > 0) return failing;

  // Neither the exit status nor the names are believed over the runner's own count.
  const counted = { ran: ranIn(result.tallies), failed: failedIn(result.tallies) };
  if (counted.failed > mayFail) return [`${counted.failed} of the tests failed.`];
  if (isOpaque(result)) return [`\`${result.command}\` failed.`];
  return counted.ran < ran ? [`Only ${counted.ran} of ${ran} tests ran.`] : [];
}
