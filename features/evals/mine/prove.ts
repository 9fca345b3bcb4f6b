import { requireCheckRan } from '../../../graph/judge/baseline.ts';
import { describeTampering, tamperingIn } from '../../../graph/judge/cheats.ts';
import { runHiddenTests } from '../../../graph/judge/hidden-tests.ts';
import { nameOf, namesOf, namesTest, shortfallOf, standardOf } from '../../../graph/judge/standard.ts';
import { borrowWorktree } from '../../../graph/worktrees.ts';
import { type Errand, runErrand } from '../../../jobs/fleet/ask.ts';
import type { Project } from '../../../jobs/project.ts';
import type { CheckResult } from '../../../shapes/check.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Skip } from '../../../shapes/evals/suite.ts';
import type { TestFile } from '../../../shapes/hidden-tests.ts';
import { failedIn, ranIn } from '../../../workspace/checks/parse/tally.ts';
import { treeOf } from '../../../workspace/git/refs.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { failingAtBase } from '../tasks/fail-to-pass.ts';
import type { Candidate } from './candidate.ts';

/** A check that fails is run a second time by itself, so the base gets two runs. */
const RUNS_WITH_SOLUTION = 3;

export type Proof = Required<Pick<EvalTask, 'failToPass' | 'standard'>>;

export const PROVING: Errand<Candidate, Proof | Skip> = {
  name: 'prove',
  kind: 'proof',
  run: (candidate, { project, signal }) => proveHere(project, candidate, signal),
};

/** Runs a candidate's tests at both ends, just as grading will. Throws a Problem if they cannot be run. */
export function prove(project: Project, candidate: Candidate, signal: AbortSignal): Promise<Proof | Skip> {
  return runErrand(PROVING, candidate, { project, signal, commits: [candidate.base, candidate.solution] });
}

async function proveHere(project: Project, candidate: Candidate, signal: AbortSignal): Promise<Proof | Skip> {
  const { git } = project.repository;
  const { base, solution, tests } = candidate;
  const [rigged] = await tamperingIn(git, candidate, { from: base, to: solution });
  if (rigged) return { reason: 'fails-after', detail: describeTampering(rigged) };

  return borrowWorktree({ ...project, pool: 'prove', signal, afresh: true }, base, async (open) => {
    async function runOn(commit: string): Promise<CheckResult> {
      const range = { from: base, to: await treeOf(git, commit) };
      const result = await runHiddenTests(open, range, candidate);
      // A run that was cut short must not be remembered as the commit's failure.
      signal.throwIfAborted();
      return result;
    }

    const first = await runOn(solution);
    requireCheckRan(first);
    if (!isUsable(first)) return failsAfter(first);
    await open.checks.timeouts.follow([first]);

    const before = await runOn(base);
    const after = [first];
    let verdict = await judgeRuns(before, after, tests);
    while (after.length < RUNS_WITH_SOLUTION && !('reason' in verdict)) {
      after.push(await runOn(solution));
      verdict = await judgeRuns(before, after, tests);
    }
    return verdict;
  });
}

/** What a run at the base and some with the solution prove. */
export async function judgeRuns(before: CheckResult, after: CheckResult[], tests: TestFile[]): Promise<Proof | Skip> {
  const flaky = [before, ...after].flatMap((result) => result.flaky ?? []);
  const failsAlways = (name: string) => after.every(({ failures }) => namesOf(failures).includes(name));
  const standard = standardOf(after, namesOf(flaky));
  const unsteady = standard.ignored.filter((name) => !failsAlways(name));
  const isFlaky: Skip = {
    reason: 'flaky',
    detail: `Runs differ: ${unsteady.slice(0, 3).join(', ') || 'the test command'}.`,
  };
  if (!flaky.every(namesTest) || !after.every(isUsable)) return isFlaky;

  // A runner that stops at a failure has not shown that the tests after it pass.
  const red = after.find(({ failures }) => failures.length > 0);
  if (red && standard.ran < ranIn(before.tallies)) return failsAfter(red);

  const failToPass = await failingAtBase(before, tests, standard.ignored);
  if (failToPass.length > 0 && shortfallOf(before, standard).length > 0) return { failToPass, standard };
  if (unsteady.length > 0) return isFlaky;
  const isOwn = ({ file = '' }) => tests.some(({ path }) => path.endsWith(file));
  const atBase = namesOf(before.failures);
  if (red && (red.failures.some(isOwn) || namesOf(red.failures).some((name) => !atBase.includes(name)))) {
    return failsAfter(red);
  }
  return { reason: 'passes-before', detail: 'Its tests pass without its code.' };
}

/** It is green, or it ran tests and says which of them failed. */
function isUsable({ status, timedOut, failures, tallies }: CheckResult): boolean {
  if (status === 'passed' || timedOut) return !timedOut;
  return failures.length > 0 && ranIn(tallies) > failedIn(tallies);
}

function failsAfter({ failures, output }: CheckResult): Skip {
  const [first] = failures;
  const more = failures.length > 1 ? ` (and ${failures.length - 1} more)` : '';
  const why = oneLine(first ? `${nameOf(first)}: ${first.message}` : output.slice(-300), 300) || 'no output';
  return { reason: 'fails-after', detail: `The tests fail with its code too. ${why}${more}` };
}
