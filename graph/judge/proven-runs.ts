// Runs a change's own tests without its code, and reads what that shows.
import path from 'node:path';
import type { Attempt } from '../../shapes/attempt.ts';
import { type CheckResult, type Failure, isOpaque } from '../../shapes/check.ts';
import { newFailures } from '../../workspace/checks/compare/new-violations.ts';
import { withFilter } from '../../workspace/checks/filter.ts';
import { failedIn, ranIn } from '../../workspace/checks/parse/tally.ts';
import { partsOf } from '../../workspace/checks/parts.ts';
import { onlyTests } from '../../workspace/checks/rerun.ts';
import type { OpenWorkspace } from '../worktrees.ts';
import type { Split } from './proven-split.ts';
import type { Change } from './terms.ts';

/** A slower suite is not run whole just to learn this. */
const SLOWEST_WHOLE_MS = 60_000;
/** Of files or tests, on one command line. */
const MOST_NAMED = 300;
const JAVASCRIPT = /\.[cm]?[jt]sx?$/;

export interface Finding extends Pick<Attempt, 'proven'> {
  /** Those that only the lack of the code explains. */
  failures?: Failure[];
}

interface Tests {
  whole: string;
  split: Split;
  change: Change;
  /** How the whole command fares at the base. */
  atBase(): Promise<CheckResult | undefined>;
}

export async function runTests(open: OpenWorkspace, { whole, split, change, atBase }: Tests): Promise<Finding> {
  const { withCode, withoutCode, withOldManifests } = await split.trees();

  async function tryWith(command: string): Promise<Finding> {
    const run = async (tree: string, how: string) =>
      readRun(await open.checks.runAside(command, { on: `${change.label} ${how}`, tree }), await atBase());
    const without = await run(withoutCode, 'without its code');
    if (without.end === 'passed') return { proven: false };
    const base = await atBase();
    const mayBeOld = without.failures.length === 0 && base !== undefined && isOpaque(base);
    if (without.end === 'unknown' || mayBeOld) return { proven: null };

    // A test may fail just for running alone, and a file that the whole command passes over has never been seen to pass.
    const isSeen = command === whole && withCode === change.to && without.failures.length > 0;
    const { end } = isSeen ? { end: 'passed' } : await run(withCode, 'with its code');
    if (end === 'failed' || end === 'unknown') return { proven: null };
    if (end === without.end) return { proven: false };

    const withOld = withOldManifests ? await run(withOldManifests, 'without its code or dependencies') : without;
    if (withOld.end === 'unknown') return { proven: null };
    return withOld.end === end ? { proven: false } : { proven: true, failures: without.failures };
  }

  const narrowed = await narrow(whole, split, open.worktree.root);
  const first = narrowed === whole ? undefined : await tryWith(narrowed);
  // A changed fixture, snapshot or helper may make the tests of any file fail.
  const declaring = new Set(split.tests.map(({ file }) => file));
  if (first && (first.proven !== false || split.files.every((file) => declaring.has(file)))) return first;
  return ((await atBase())?.durationMs ?? 0) > SLOWEST_WHOLE_MS ? { proven: null } : tryWith(whole);
}

interface Run {
  /** `unsatisfied` is a command that fails though all the tests that it counts pass, as for too little coverage. */
  end: 'passed' | 'failed' | 'unsatisfied' | 'unknown';
  /** Less those that fail at the base anyway. */
  failures: Failure[];
}

function readRun(result: CheckResult, atBase: CheckResult | undefined): Run {
  const failures = newFailures(result.failures, atBase?.failures ?? []);
  return { end: endOf(result, failures), failures };
}

function endOf({ exitCode, status, failures, flaky = [], tallies = [] }: CheckResult, fresh: Failure[]): Run['end'] {
  // It timed out, was killed, or could not start.
  if (exitCode === null || exitCode >= 126) return 'unknown';
  if (fresh.length > 0) return 'failed';
  if (flaky.length > 0) return 'unknown';
  const [ran, failed] = [ranIn(tallies), failedIn(tallies)];
  if (status === 'failed' && failures.length === 0) return ran > 0 && failed === 0 ? 'unsatisfied' : 'failed';
  const hasPassed = tallies.length > 0 ? ran > failed : status === 'passed';
  return hasPassed ? 'passed' : 'unknown';
}

/** The command for the changed files' tests alone, as far as that can be written: by file, or else by name. */
async function narrow(whole: string, { tests }: Split, root: string): Promise<string> {
  const files = [...new Set(tests.map(({ file }) => file))];
  if (files.length === 0 || files.length > MOST_NAMED) return whole;
  const areAll = (ending: RegExp) => files.every((file) => ending.test(file));
  const isOnePackage = areAll(/\.go$/) && new Set(files.map((file) => path.posix.dirname(file))).size === 1;
  const isPytest = areAll(/\.py$/) && /\bpytest\b/.test(whole);
  const takesFiles = partsOf(whole)[0]?.command === whole && (isPytest || isOnePackage);
  const command = takesFiles ? files.reduce((line, file) => withFilter(line, file), whole) : whole;
  if (isPytest && command !== whole) return command;

  const selected = areAll(JAVASCRIPT) ? files.map((file) => ({ file, test: '' })) : tests;
  return (selected.length <= MOST_NAMED && (await onlyTests(command, selected, root))) || command;
}
