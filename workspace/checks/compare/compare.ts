import { CHECK_NAMES, type CheckName, type CheckResult, type Failure, STATIC_CHECKS } from '../../../shapes/check.ts';
import type { Verification } from '../../../store/tables/attempts.ts';
import { clip } from '../../shell/clip.ts';
import { isSameFile } from '../../test-files.ts';
import { failedIn, ranIn } from '../parse/tally.ts';
import { forgiveOldViolations, newFailures } from './new-violations.ts';

export const KEPT_FAILURES = 50;
const KEPT_OUTPUT = 4000;

export interface Base {
  baseline: CheckResult[];
  tolerateBaseFailures: boolean;
  /** The paths of the request's acceptance tests, whose failures are never excused. */
  acceptance: string[];
  /** The checks that were to run tests, and show none that passed. */
  untested?: CheckName[];
}

export type Comparison = Pick<Verification, 'checks' | 'failedChecks' | 'flaky' | 'redAtBase'>;

/** What an attempt's checks come to, given how the base fared. */
export function compareWithBase(results: CheckResult[], base: Base): Comparison {
  const compared = results.map((result) => {
    const atBase = base.baseline.find((check) => check.name === result.name);
    const marked = { ...result, failedAtBase: atBase?.status === 'failed' };
    if (!STATIC_CHECKS.includes(result.name)) return compareTests(marked, atBase, base);
    return { check: forgiveOldViolations(marked, atBase), redAtBase: [] };
  });
  const checks = compared.map(({ check }) => check);
  const statusOf = (name: string) => checks.find((check) => check.name === name)?.status ?? 'absent';

  return {
    checks: Object.fromEntries(CHECK_NAMES.map((name) => [name, statusOf(name)])),
    failedChecks: checks.filter((check) => check.status === 'failed').map(forTheRecord),
    flaky: checks.flatMap((check) => check.flaky ?? []).slice(0, KEPT_FAILURES),
    redAtBase: compared.flatMap(({ redAtBase }) => redAtBase).slice(0, KEPT_FAILURES),
  };
}

function compareTests(
  result: CheckResult,
  atBase: CheckResult | undefined,
  { acceptance, tolerateBaseFailures, untested = [] }: Base,
): { check: CheckResult; redAtBase: Failure[] } {
  const isAcceptance = ({ file }: Failure) => acceptance.some((path) => file && isSameFile(path, file));
  // An acceptance test is the proof of the feature, and a feature that works every other time is not done.
  const unproven = result.flaky?.filter(isAcceptance) ?? [];
  const failures = [...result.failures, ...unproven];
  const fresh = new Set(newFailures(failures, atBase?.failures ?? []));
  const redAtBase = failures.filter((failure) => !fresh.has(failure) && !isAcceptance(failure));

  // An exit status of 0 is not believed over the runner's own count, unless the base does the same.
  const hidesFailures = failedIn(result.tallies) > (atBase?.status === 'passed' ? failedIn(atBase.tallies) : 0);
  const isGreen = result.status === 'passed' && !hidesFailures && unproven.length === 0;
  const isOnlyOld = failures.length > 0 && redAtBase.length === failures.length && failsNoWorse(result, atBase);
  const isStillEmpty = foundNoTests(result) && foundNoTests(atBase) && result.exitCode === atBase?.exitCode;
  const pass = untested.includes(result.name) ? 'absent' : 'passed';
  const isExcused = (tolerateBaseFailures && isOnlyOld) || (isStillEmpty && pass === 'absent');
  const status = isGreen || isExcused ? pass : 'failed';
  const flaky = result.flaky?.filter((failure) => !isAcceptance(failure));
  const toMend = tolerateBaseFailures
    ? failures.filter((failure) => fresh.has(failure) || isAcceptance(failure))
    : failures;
  return { check: { ...result, status, failures: toMend, flaky }, redAtBase };
}

/** Any code can write a report. Where the base's runner wrote none, one can tell against a change, but not for it. */
export function withoutStrayReports(result: CheckResult, baseline: CheckResult[]): CheckResult {
  const { tallies: atBase = [] } = baseline.find(({ name }) => name === result.name) ?? {};
  if (ranIn(atBase) === 0 || atBase.some(({ isFromReport }) => isFromReport)) return result;
  return { ...result, tallies: result.tallies?.filter(({ isFromReport, failed }) => !isFromReport || failed > 0) };
}

/** pytest, vitest and jest fail when they find no test. */
export function foundNoTests(result: CheckResult | undefined): boolean {
  return Boolean(result?.tallies?.length) && ranIn(result?.tallies) === 0 && result?.failures.length === 0;
}

/** Guards against a failure that the output's parsers did not see. */
function failsNoWorse(result: CheckResult, atBase: CheckResult | undefined): boolean {
  if (!atBase || result.exitCode !== atBase.exitCode) return false;
  const settled = ({ tallies, flaky = [] }: CheckResult) => failedIn(tallies) - flaky.length;
  return !atBase.tallies || settled(result) <= failedIn(atBase.tallies);
}

export function forTheRecord({ tallies, flaky: _flaky, ...check }: CheckResult): CheckResult {
  const counts = tallies && { tallies: tallies.map(({ ran, failed }) => ({ ran, failed })) };
  return {
    ...check,
    ...counts,
    failures: check.failures.slice(0, KEPT_FAILURES),
    output: clip(check.output, KEPT_OUTPUT),
  };
}
