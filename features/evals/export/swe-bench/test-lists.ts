// Finds FAIL_TO_PASS and PASS_TO_PASS by running a task's tests.
import { Problem } from '../../../../config/problem.ts';
import { REDACTED } from '../../../../config/secrets/scrub.ts';
import { treeUnderTest } from '../../../../graph/judge/hidden-tests.ts';
import { requireHomeOutside } from '../../../../graph/workspace.ts';
import { borrowWorktree, type OpenWorkspace } from '../../../../graph/worktrees.ts';
import { filesAt } from '../../../../workspace/checks/change.ts';
import { stepsOf } from '../../../../workspace/checks/steps.ts';
import { treeOf } from '../../../../workspace/git/refs.ts';
import { type Job, LeftOut, type Parcel } from '../format.ts';
import { idFinder, namingLines, type Results, resultsIn } from './results.ts';

export interface TestLists {
  /** Runs the tests, and names each. */
  line: string;
  failToPass: string[];
  passToPass: string[];
}

/** The tests that pass every time with a solution, or at the base of a task that has none. */
interface Reference extends Results {
  line: string;
  idsOf(name: string): string[];
}

export function testLister({ source, recipe, signal, onProgress }: Job): (parcel: Parcel) => Promise<TestLists> {
  const { git } = source.repository;
  // Synthesised tasks share their solution's tree, so a thousand of them need one reference.
  const references = new Map<string, Promise<Reference>>();

  async function inWorktree<T>({ task }: Parcel, when: string, work: (open: OpenWorkspace) => Promise<T>): Promise<T> {
    await requireHomeOutside(source);
    onProgress?.(`Running the tests of ${task.id} ${when}`);
    return borrowWorktree({ ...source, pool: 'export', signal }, task.base, work).catch((error: unknown) => {
      throw error instanceof Problem && !signal.aborted ? new LeftOut('cannot-run', error.message) : error;
    });
  }

  async function referenceOf(open: OpenWorkspace, { task, paths }: Parcel, tree: string): Promise<Reference> {
    const steps = await stepsOf(recipe.test, filesAt(git, task.base, paths));
    const { ran = 0, mayFail = 0 } = task.standard ?? {};
    let first: (Results & { line: string }) | undefined;
    for (const line of namingLines(recipe.test, steps, open.worktree.root)) {
      const results = await run(open, tree, line);
      if (!first || results.passes > first.passes) first = { ...results, line };
      if (first.passes >= Math.max(ran - mayFail, 1)) break;
    }
    if (!first || first.passes + first.failed.size === 0) {
      throw new LeftOut('unnamed', 'The test runner does not name its tests in a form that Burnish reads.');
    }

    // An id that holds the time, a path or a random value would never be seen again.
    const again = await run(open, tree, first.line);
    const marks = [open.worktree.root, REDACTED, String(new Date().getFullYear())];
    const isFixed = (id: string) => !marks.some((mark) => id.includes(mark));
    const passed = new Set([...first.passed].filter((id) => again.passed.has(id) && isFixed(id)));
    const failed = new Set([...first.failed].filter((id) => again.failed.has(id) && isFixed(id)));
    return { ...first, passed, failed, idsOf: idFinder([...passed, ...failed]) };
  }

  async function referenceTreeOf({ task, tested, fixed }: Parcel): Promise<string> {
    const to = await treeOf(git, fixed ?? tested);
    if (!fixed || tested === task.base) return to;
    return (await treeUnderTest(git, { from: task.base, to }, task, { commands: { test: recipe.test } })).tree;
  }

  return async (parcel) => {
    const { task, tested, fixed } = parcel;
    const tree = await referenceTreeOf(parcel);
    const pending =
      references.get(tree) ?? inWorktree(parcel, 'to name them', (open) => referenceOf(open, parcel, tree));
    references.set(tree, pending);
    const { line, passed, failed, idsOf } = await pending;

    const ignored = new Set(task.standard?.ignored.flatMap(idsOf));
    const named = task.failToPass.map(idsOf);
    const areAllNamed = named.length > 0 && named.every((ids) => ids.length > 0);
    // A panic ends a Go package's run, so the tests after it were never seen to fail.
    const isComplete = task.source === 'synth' && !task.touched.some((file) => file.endsWith('.go'));
    let failing: string[];
    if (!fixed) failing = areAllNamed ? named.flat().filter((id) => failed.has(id)) : [];
    else if (isComplete && areAllNamed) failing = named.flat().filter((id) => passed.has(id));
    else {
      const before = await inWorktree(parcel, 'at its base', (open) => run(open, tested, line));
      failing = [...passed].filter((id) => !before.passed.has(id));
    }

    const failToPass = new Set(failing.filter((id) => !ignored.has(id)));
    if (failToPass.size === 0)
      throw new LeftOut('unnamed', 'The test runner names no test that has to be made to pass.');
    const passToPass = [...passed].filter((id) => !ignored.has(id) && !failToPass.has(id));
    return { line, failToPass: [...failToPass], passToPass };
  };
}

async function run({ worktree, checks, runtime }: OpenWorkspace, tree: string, line: string): Promise<Results> {
  await worktree.restore(tree);
  await checks.tidy();
  await runtime.startServices();
  const { output } = await runtime.shell(line, { purpose: 'check', timeoutSeconds: checks.timeouts.first });
  return resultsIn(output);
}
