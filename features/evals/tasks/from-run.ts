import { Problem } from '../../../config/problem.ts';
import { requireCheckRan } from '../../../graph/judge/baseline.ts';
import { runHiddenTests } from '../../../graph/judge/hidden-tests.ts';
import { standardOf } from '../../../graph/judge/standard.ts';
import { requireHomeOutside } from '../../../graph/workspace.ts';
import { borrowWorktree } from '../../../graph/worktrees.ts';
import { type Errand, requireWorker, runErrand, type Site } from '../../../jobs/fleet/ask.ts';
import type { Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { TestFile } from '../../../shapes/hidden-tests.ts';
import type { RunRow } from '../../../store/tables/runs.ts';
import { entriesOf } from '../../../workspace/git/edit-tree.ts';
import { resolveCommit, treeOf } from '../../../workspace/git/refs.ts';
import { newImportsIn, withInterface } from '../mine/interface.ts';
import type { Proof } from '../mine/prove.ts';
import { failingAtBase, requireTestCommand } from './fail-to-pass.ts';
import { ownSuite, saveTask, taskIdOf } from './suite.ts';

interface AddOptions {
  suite?: string;
  /** They join the run's acceptance tests, and replace those with the same path. */
  tests?: TestFile[];
  signal: AbortSignal;
}

type Failing = Pick<RunRow, 'base' | 'allowLostTests'> & { tests: TestFile[] };

export const PROVING_FAILING: Errand<Failing, Proof> = { name: 'prove-failing', kind: 'proof', run: proveFailing };

/** Makes a task of a run's request. Adding a run again changes its task only if tests are given. */
export async function addRunToSuite(
  project: Project,
  runId: string,
  { suite, tests: given = [], signal }: AddOptions,
): Promise<EvalTask> {
  const { store, repository } = project;
  const key = ownSuite(project, suite);
  const run = await stoppedRun(project, runId);
  const id = taskIdOf(run.id);
  const copies =
    given.length > 0 ? [] : (await store.suites.copies(repository.id, id)).filter(({ removed }) => !removed);
  const earlier = copies.find((copy) => copy.suite === key.suite);
  if (earlier) return earlier.task;
  // The night may have made a task of it, with a solution and tests.
  const gathered = copies.find(({ task }) => task.solution);
  if (gathered) return saveTask(project, key, gathered.task);

  const base = await resolveCommit(repository.git, run.base);
  const tests = [...new Map([...run.acceptance, ...given].map((file) => [file.path, file])).values()];
  if (tests.length > 0) await requireWorker(project);
  const failing = { base, tests, allowLostTests: run.allowLostTests };
  const asking = { project, signal, commits: [base] };
  return saveTask(project, key, {
    id,
    source: 'run',
    prompt: withInterface(run.prompt, (await newImportsIn(repository.git, base, tests)).map(project.scrub)),
    base,
    solution: null,
    tests,
    ...(tests.length > 0 ? await runErrand(PROVING_FAILING, failing, asking) : { failToPass: [] }),
    touched: [],
    runId: run.id,
    knownUntil: run.createdAt,
  });
}

async function stoppedRun({ store, repository }: Project, runId: string): Promise<RunRow> {
  const run = await store.runs.row(runId);
  if (run.repositoryId !== repository.id) {
    throw new Problem('invalid', `Run ${run.id} was not made on ${repository.root}. Name its checkout with --repo.`);
  }
  if (await store.runs.isUnderWay(run.id)) {
    throw new Problem('conflict', `Run ${run.id} is still under way. Add it once it has stopped.`);
  }
  return run;
}

/** No solution is known, so the base says what has to keep passing. */
async function proveFailing({ base, tests, allowLostTests }: Failing, { project, signal }: Site): Promise<Proof> {
  const { git } = project.repository;
  const command = await requireTestCommand(project);
  await requireHomeOutside(project);
  const range = { from: base, to: await treeOf(git, base) };
  const atBase = await entriesOf(git, base);

  return borrowWorktree({ ...project, pool: 'prove', signal }, base, async (open) => {
    // Files that the hidden ones replace are left out, lest their failures be excused or their tests be missed.
    const removedTests = tests.map(({ path }) => path).filter((path) => atBase.has(path));
    const baseline = await runHiddenTests(open, range, { tests: [], removedTests, solution: null });
    if (removedTests.length === 0) requireCheckRan(baseline);
    await open.checks.timeouts.follow([baseline]);
    const before = await runHiddenTests(open, range, { tests, solution: null });

    const standard = { ...standardOf([baseline]), ...(allowLostTests && { ran: 0 }) };
    const failToPass = await failingAtBase(before, tests, standard.ignored);
    if (failToPass.length > 0) return { failToPass, standard };
    throw new Problem(
      'invalid',
      `The tests do not fail at the run's base, so they would prove nothing. Check that \`${command}\` picks them up, and that they test what was asked.`,
    );
  });
}
