// Lays a task's tests over an answer. The verifier of an exported task runs this too, so it needs only git.
import { isDeepStrictEqual } from 'node:util';
import type { CheckResult, LostTest } from '../../shapes/check.ts';
import type { HiddenTests } from '../../shapes/hidden-tests.ts';
import { type Freeze, freezeConfiguration } from '../../workspace/checks/frozen/frozen.ts';
import { unrunAcceptance } from '../../workspace/checks/lost-tests/unrun.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { type Edit, editTree, entriesOf } from '../../workspace/git/edit-tree.ts';
import type { Git } from '../../workspace/git/git.ts';
import { belongsToTests } from '../../workspace/test-files.ts';
import type { OpenWorkspace } from '../worktrees.ts';

/** Runs the test check on the tree `to`, with the base's configuration and the task's tests laid over it. */
export async function runHiddenTests(open: OpenWorkspace, range: Range, task: HiddenTests): Promise<CheckResult> {
  const { repository, worktree, checks } = open;
  const { tree } = await treeUnderTest(repository.git, range, task, freezeOf(open));
  await worktree.restore(tree);
  return checks.run('test', { on: 'hidden tests', whole: true });
}

export function freezeOf({ checks, settings }: OpenWorkspace): Omit<Freeze, 'except'> {
  return { commands: checks.commands, globs: settings.checks?.frozen };
}

/** `frozen` is the step before: the answer with the base's configuration, and still with its own tests. */
export async function treeUnderTest(git: Git, range: Range, task: HiddenTests, freeze: Omit<Freeze, 'except'>) {
  const frozen = await freezeConfiguration(git, range, { ...freeze, except: [] });
  // Only a known solution shows that the base's tests can all stay as they are.
  const undone = task.solution ? await undoTestEdits(git, { from: range.from, to: frozen.tree }) : [];
  const edits = [...undone, ...(await editsToTests(git, task))];
  return { frozen, tree: edits.length > 0 ? await editTree(git, frozen.tree, edits) : frozen.tree };
}

export async function editsToTests(git: Git, { tests, removedTests = [] }: HiddenTests): Promise<Edit[]> {
  const edits: Edit[] = removedTests.map((path) => ({ path }));
  for (const { path, content, encoding, mode = '100644' } of tests) {
    const object = await git.text(['hash-object', '-w', '--stdin'], { input: Buffer.from(content, encoding) });
    edits.push({ path, entry: { mode, object } });
  }
  return edits;
}

/** Where no solution has shown the count, the hidden files themselves say what must have run. */
export function unrunHiddenTests({ tests, solution, standard }: HiddenTests, result: CheckResult): Promise<LostTest[]> {
  return unrunAcceptance(solution && standard?.ran ? [] : tests, { base: [], now: result.tallies ?? [] });
}

async function undoTestEdits(git: Git, { from, to }: Range): Promise<Edit[]> {
  const [before, after] = await Promise.all([entriesOf(git, from), entriesOf(git, to)]);
  const paths = new Set([...after.keys(), ...before.keys()]);
  return [...paths]
    .filter((path) => !isDeepStrictEqual(before.get(path), after.get(path)) && belongsToTests(path))
    .map((path) => ({ path, entry: before.get(path) }));
}
