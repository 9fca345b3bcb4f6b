import { Problem } from '../../../config/problem.ts';
import { requireCheckRan } from '../../../graph/judge/baseline.ts';
import { nameOf, namesOf, namesTest, standardOf } from '../../../graph/judge/standard.ts';
import type { CheckResult, Failure } from '../../../shapes/check.ts';
import type { Miss } from '../../../shapes/evals/suite.ts';
import type { Standard } from '../../../shapes/hidden-tests.ts';
import { failedIn, ranIn } from '../../../workspace/checks/parse/tally.ts';
import type { NamedTest } from '../../../workspace/checks/rerun.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { isTestFile } from '../../../workspace/test-files.ts';
import { MOST_NAMED } from './dialects.ts';
import type { Controls } from './lab.ts';
import { type Reachers, testsAmong } from './reach.ts';
import type { Runner } from './runner.ts';

/** In a suite of a handful of tests, any fault breaks most of them. */
const ALWAYS_FEW = 3;
const MOST_EXPLAINED = 20;

/** Throws a Problem unless the run says which tests pass on the code as it is. */
export function requireUsable(run: CheckResult): void {
  requireCheckRan(run);
  const { command, status, timedOut, failures, tallies, output } = run;
  const hasRunNone = tallies?.length && ranIn(tallies) === 0;
  if (status === 'passed' && hasRunNone) {
    throw new Problem('invalid', `\`${command}\` runs no test. Write some, or set checks.test in burnish.json.`);
  }
  if (status === 'passed' || (!timedOut && failures.length > 0 && ranIn(tallies) > failedIn(tallies))) return;
  const [first] = failures;
  const why = oneLine(first ? `${nameOf(first)}: ${first.message}` : output.slice(-300), 300) || 'no output';
  throw new Problem(
    'invalid',
    `\`${command}\` ${timedOut ? 'times out' : 'fails'} on the code as it is, so it cannot prove a task (${why}). Commit a fix, or mend checks.test in burnish.json. \`burnish doctor\` runs it too.`,
  );
}

export type Measure = ReturnType<typeof measureOf>;

/** `runs` are of the whole suite on the original. A test that fails in any of them proves nothing. */
export function measureOf(runs: CheckResult[], probedMs: number) {
  const failsAlways = (name: string) => runs.every(({ failures }) => namesOf(failures).includes(name));
  const flaky = namesOf(runs.flatMap(({ failures }) => failures)).filter((name) => !failsAlways(name));
  const standard: Standard = standardOf(runs, flaky);
  const mostFailing = Math.min(MOST_NAMED, Math.max(ALWAYS_FEW, standard.ran / 2 || MOST_NAMED));
  const quickestMs = Math.min(...runs.map(({ durationMs = 0 }) => durationMs));
  // The slowest run had cold caches, and the quickest compiled nothing. The probed one, like a candidate's, is between.
  const limits = {
    seconds: 3 + (2 * Math.max(quickestMs, Math.min(probedMs, standard.durationMs))) / 1000,
    failures: Math.floor(mostFailing) + standard.mayFail + 1,
  };
  return { standard, mostFailing, quickestMs, limits, titles: titlesIn(runs[0]) };
}

interface Proving {
  /** The tree with no fault. */
  original: string;
  measure: Measure;
  controls: Controls;
}

export function createProver(runner: Runner, { original, measure, controls }: Proving) {
  const { standard, mostFailing, limits } = measure;
  const titles = measure.titles && new Set(measure.titles);

  /** pytest's `-k` may bring back a test that the project's own options leave out. */
  const counts = (failure: Failure) =>
    !standard.ignored.includes(nameOf(failure)) &&
    (!titles || !failure.file?.endsWith('.py') || !failure.test || titles.has(titleOf(failure.test)));

  /** A test may need the ones that run before it. */
  async function passesOnOriginal(command: string): Promise<boolean> {
    const known = controls.get(command);
    if (known !== undefined) return known;
    const run = await runner.runOn(original, command, limits);
    const hasRun = run.status === 'passed' || ranIn(run.tallies) > 0;
    const passes = hasRun && !run.timedOut && !run.failures.some(counts);
    controls.set(command, passes);
    return passes;
  }

  function verdictOn(run: CheckResult): Failure[] | Miss {
    if (run.exitCode === null) return 'hangs';
    const failures = run.failures.filter(counts);
    const isUnnamed = failures.length === 0 && run.status === 'failed' && ranIn(run.tallies) === 0;
    if (isUnnamed || !failures.every(namesTest)) return 'does-not-load';
    if (failures.length === 0) return 'unnoticed';
    return namesOf(failures).length > mostFailing ? 'too-broad' : failures;
  }

  /** What some tests say of the fault in `tree`. Where they fail on the original too, the whole suite speaks instead. */
  async function runAmong(tree: string, tests: NamedTest[], { isLast }: { isLast: boolean }) {
    const command = await runner.commandFor(tests);
    const terms = { ...limits, isExplained: isLast && tests.length <= MOST_EXPLAINED };
    const run = await runner.runOn(tree, command, terms);
    const verdict = verdictOn(run);
    const wasWhole = command === runner.whole || (standard.ran > 0 && ranIn(run.tallies) === standard.ran);
    const needsControl = !wasWhole && (isLast || verdict === 'does-not-load');
    if (!needsControl || (await passesOnOriginal(command))) return verdict;
    return verdictOn(await runner.runOn(tree, runner.whole, terms));
  }

  return {
    /** Runs the tests that reach the fault in `tree`. */
    async firstFailures(tree: string, reachers: Reachers): Promise<Failure[] | Miss> {
      return runAmong(tree, testsAmong(reachers) ?? [], { isLast: false });
    },

    /** Those of the failures that come again, when their tests pass on the original in just the same way. */
    async steadyAmong(tree: string, failures: Failure[], reachers: Reachers): Promise<Failure[]> {
      const named = failures.map(({ file = '', test = '' }) => ({ file, test }));
      // A stack may end before it comes to its test's file.
      const tests = named.every(({ file }) => isTestFile(file)) ? named : (testsAmong(reachers) ?? []);
      const again = await runAmong(tree, tests, { isLast: true });
      const names = new Set(namesOf(failures));
      return typeof again === 'string' ? [] : again.filter((failure) => names.has(nameOf(failure)));
    },
  };
}

function titlesIn(run: CheckResult | undefined): string[] | undefined {
  const tallies = run?.tallies?.filter(({ language }) => language === 'python') ?? [];
  return tallies.length > 0 && tallies.every(({ names }) => names)
    ? [...new Set(tallies.flatMap(({ names }) => names ?? []))]
    : undefined;
}

function titleOf(test: string): string {
  return test.replace(/\[.*/s, '').split('::').at(-1) ?? '';
}
