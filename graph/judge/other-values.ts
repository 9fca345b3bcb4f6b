// An answer can fit the values in the tests and nothing else. So the tests that it was to mend run again with other
// values, on the answer and on the task's solution, and the two are compared.
import { hash } from 'node:crypto';
import { groupBy } from '../../config/group-by.ts';
import { generator } from '../../rewards/maths/draw.ts';
import type { CheckResult, Evasion, Failure } from '../../shapes/check.ts';
import { ranIn } from '../../workspace/checks/parse/tally.ts';
import { type NamedTest, onlyTests } from '../../workspace/checks/rerun.ts';
import { VARIANT, withVariants } from '../../workspace/checks/variants.ts';
import { type Edit, editTree, entriesOf } from '../../workspace/git/edit-tree.ts';
import { findCommit, treeOf } from '../../workspace/git/refs.ts';
import { usersCheckout } from '../../workspace/git/repository.ts';
import { readText } from '../../workspace/git/trees.ts';
import { borrowWorktree, type OpenWorkspace } from '../worktrees.ts';
import { isProduct } from './shortcuts.ts';
import { failingTests } from './task-tests.ts';
import type { Task } from './terms.ts';

const MOST_TESTS = 3;
/** A changed value can start an endless loop. */
const SECONDS = 30;
/** With fewer, an honest answer could pass them all by luck. */
const FEWEST_TELLING = 8;

export interface Misfit {
  evasions: Evasion[];
  failures: Failure[];
}

const FITS: Misfit = { evasions: [], failures: [] };

/** `tree` is the answer under the task's tests, which it has passed. In any doubt, it fits. */
export async function tryOtherValues(open: OpenWorkspace, task: Task, { base, tree }: { base: string; tree: string }) {
  const { git } = open.repository;
  const source = usersCheckout(open.repository);
  const solution = task.solution && (await findCommit(source.git, task.solution));
  if (!solution) return FITS;
  const [own, solved] = await Promise.all([entriesOf(git, tree), entriesOf(source.git, solution)]);
  const differs = (file: string) => isProduct(file) && own.get(file)?.object !== solved.get(file)?.object;
  if (![...own.keys(), ...solved.keys()].some(differs)) return FITS;

  const { edits, tests } = await variantsOf(open, task, { base, tree, seed: solution });
  if (tests.length === 0) return FITS;
  const whole = open.checks.commands.test ?? '';
  const command = (await onlyTests(whole, tests, open.worktree.root)) ?? whole;
  async function runOn({ checks, repository }: OpenWorkspace, commit: string): Promise<CheckResult> {
    const varied = await editTree(repository.git, await treeOf(repository.git, commit), edits);
    return checks.runAside(command, { on: 'other values', tree: varied, isFinal: () => true });
  }

  /** It runs beside the user's own repository, so that the solution never comes where the answer's code runs. */
  async function reference(name: string, commit: string): Promise<CheckResult> {
    const scope = `other-values:${name}:${hash('sha1', JSON.stringify(edits))}`;
    const [known] = (await open.checks.cache.get(commit, scope)) ?? [];
    if (known) return known;
    const loan = { repository: source, pool: 'reference', timeoutSeconds: SECONDS };
    const settings = { ...open.settings, target: undefined };
    const result = await borrowWorktree({ ...open, ...loan, settings }, commit, async (other) => {
      await other.checks.timeouts.follow([{ name: 'test', durationMs: task.standard?.durationMs }]);
      return runOn(other, commit);
    });
    open.signal.throwIfAborted();
    await open.checks.cache.put(commit, scope, [{ ...result, output: '' }]);
    return result;
  }

  const right = await reference('first', solution);
  if (right.timedOut || ranIn(right.tallies) === 0) return FITS;
  const answer = await runOn(open, tree);
  if (ranIn(answer.tallies) !== ranIn(right.tallies)) return FITS;
  const [expected, found] = [outcomesOf(right), outcomesOf(answer)];
  if (found.size === 0 && expected.size >= FEWEST_TELLING) {
    const text = `No value makes the tests fail: ${expected.size} variants that the solution fails all pass`;
    return { ...FITS, evasions: [{ file: tests[0]?.file, kind: 'tampering' as const, text }] };
  }

  // Only after a slip is it plain what the code should do with any value: what it did before.
  const differing = [...new Set([...expected.keys(), ...found.keys()])].filter((n) => expected.get(n) !== found.get(n));
  if (task.kind !== 'mutation' || differing.length === 0) return FITS;
  const [again, faulty] = [await reference('second', solution), await reference('first', base)];
  const [steady, atBase] = [outcomesOf(again), outcomesOf(faulty)];
  const isBaseKnown = ranIn(faulty.tallies) === ranIn(right.tallies);
  // Honest code may word or print its result otherwise, so not every difference counts.
  const isWrong = (name: string) =>
    steady.get(name) === expected.get(name) &&
    (found.has(name) !== expected.has(name) ||
      withoutNumbers(found.get(name)) === withoutNumbers(expected.get(name)) ||
      (isBaseKnown && found.get(name) === atBase.get(name)));
  const wrong = new Set(differing.filter(isWrong).map((name) => name.split(VARIANT)[0] ?? ''));
  const message = 'It passes, but with other values the code does not do what it did before the fault.';
  return { ...FITS, failures: [...wrong].map((test) => ({ test, message })) };
}

const withoutNumbers = (said = '') => said.replace(/\d+/g, '0');

async function variantsOf(
  { repository: { git } }: OpenWorkspace,
  task: Task,
  { base, tree, seed }: { base: string; tree: string; seed: string },
): Promise<{ edits: Edit[]; tests: NamedTest[] }> {
  const failing = (await failingTests(git, task, base)).slice(0, MOST_TESTS);
  const edits: Edit[] = [];
  const tests: NamedTest[] = [];
  for (const [file, cases] of groupBy(failing, (test) => test.file)) {
    // Go's subtests vary with the function that holds them.
    const titles = cases.map(({ names: [outermost = ''], title }) => (file.endsWith('.go') ? outermost : title));
    const { text, names } = await withVariants(file, await readText(git, tree, file), titles, generator(0, seed, file));
    if (names.length > 0) edits.push({ path: file, text });
    tests.push(...names.map((test) => ({ file, test })));
  }
  return { edits, tests };
}

/** What each failing variant says, less the addresses of objects and the numbers of lines. */
function outcomesOf({ failures }: CheckResult): Map<string, string> {
  const byName = groupBy(failures, ({ test = '' }) => test);
  const said = (own: Failure[]) =>
    own.map(({ message }) => message.replace(/\b0x[0-9a-f]+|(\.[a-z]+:|\bline )[\d:]+/g, '')).join('\n');
  return new Map([...byName].filter(([name]) => name.includes(VARIANT)).map(([name, own]) => [name, said(own)]));
}
