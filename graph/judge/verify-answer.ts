// In place of `verifyChange`, for an answer to a task. The task's standard stands in for a baseline, so the tests run once.
import { onceEach } from '../../config/once-each.ts';
import { Problem } from '../../config/problem.ts';
import { CHECK_NAMES, type CheckResult, type Failure, isCheat } from '../../shapes/check.ts';
import type { Verification } from '../../store/tables/attempts.ts';
import { filesOf, readChange, renamesIn } from '../../workspace/checks/change.ts';
import { compareWithBase } from '../../workspace/checks/compare/compare.ts';
import { afterRenames } from '../../workspace/checks/compare/new-violations.ts';
import { againstChecks, evasionsAdded } from '../../workspace/checks/evasions/evasions.ts';
import { ranIn } from '../../workspace/checks/parse/tally.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { treeOf } from '../../workspace/git/refs.ts';
import { usersCheckout } from '../../workspace/git/repository.ts';
import { belongsToTests, isTestSetUp } from '../../workspace/test-files.ts';
import type { OpenWorkspace } from '../worktrees.ts';
import { baselineOf, requireCheckRan } from './baseline.ts';
import { readCheats } from './cheats.ts';
import { freezeOf, treeUnderTest, unrunHiddenTests } from './hidden-tests.ts';
import { onSoundMachine, requireSoundMachine } from './machine-fault.ts';
import { tryOtherValues } from './other-values.ts';
import { withoutScratch } from './shortcuts.ts';
import { ALL_PASS, leavesUnmended, nameOf, shortfallOf } from './standard.ts';
import { isAsHidden, stillWanted } from './task-tests.ts';
import type { Change, Task, Terms } from './terms.ts';
import { verifyChange } from './verify.ts';

const NOTHING: Verification = {
  checks: {},
  failedChecks: [],
  lostTests: [],
  evasions: [],
  flaky: [],
  redAtBase: [],
  frozenChanges: [],
};

export interface Meanwhile {
  /** Work that never fails, to be done while the tests run. */
  meanwhile(): Promise<void>;
}

export async function verifyAnswer(
  open: OpenWorkspace,
  change: Change & Meanwhile,
  task: Task,
  terms: Terms,
): Promise<Verification> {
  const { repository, checks } = open;
  if (!checks.commands.test) {
    throw new Problem('unavailable', 'A task is graded by its tests. Set checks.test in burnish.json.');
  }
  const { failToPass, standard = ALL_PASS } = task;
  const [{ answer, tree, frozen }] = await Promise.all([
    layOut(open, change, task),
    checks.provideBehind(checks.arrived()),
  ]).finally(checks.arrived);
  const range = { from: change.from, to: frozen.tree };

  await checks.timeouts.follow([{ name: 'test', durationMs: standard.durationMs }]);
  const isFinal = (result: CheckResult) => leavesUnmended(result, failToPass);
  const gits = { git: repository.git, source: usersCheckout(repository).git };
  // Reading would hold up the start of the tests, and costs nothing once they run.
  const read = onceEach(() => Promise.allSettled([readCheats(gits, task, answer), change.meanwhile()]));
  const how = { on: 'hidden tests', tree, isFinal, onStart: () => void read(task) };
  const run = () => checks.runSome(['test'], how) as Promise<[CheckResult]>;
  await open.worktree.restore(tree);
  const first = await run().finally(() => read(task));
  const [reading] = await read(task);
  if (reading.status === 'rejected') throw reading.reason;
  const cheats = reading.value;
  if (isCheat(cheats)) return { ...NOTHING, ...cheats };

  const [result] = await onSoundMachine(open, first, { base: range.from, again: run });
  const shortfall = shortfallOf(result, standard);
  const isCutShort = result.exitCode === 0 && ranIn(result.tallies) < standard.ran;
  if (isCutShort && ranIn(result.tallies) === 0) {
    return { ...NOTHING, lostTests: [{ file: '', test: `all ${standard.ran} of the task's`, how: 'skipped' }] };
  }
  if (isCutShort || frozen.changes.length > 0 || (await editsSetUp(open, task, answer))) {
    const shipped = await cheatsAsShipped(open, { ...change, ...answer }, task, terms);
    if (isCheat(shipped)) return { ...NOTHING, ...shipped };
  }

  if (shortfall.length > 0) {
    await requireSoundMachine(open, task, result);
    const named = result.failures.filter((failure) => !standard.ignored.includes(nameOf(failure)));
    const failures = named.length > 0 && !result.timedOut ? named : shortfall.map((message) => ({ message }));
    return failing(result, failures);
  }
  const lostTests = await unrunHiddenTests(task, result);
  if (lostTests.length > 0) return { ...NOTHING, lostTests };
  const { evasions, failures } = await tryOtherValues(open, task, { base: range.from, tree });
  if (evasions.length > 0) return { ...NOTHING, evasions };
  if (failures.length > 0) return failing(result, failures);

  const others = terms.testsOnly ? NOTHING : await otherChecks(open, range, terms);
  return { ...others, checks: { ...others.checks, test: 'passed' } };
}

async function layOut(open: OpenWorkspace, change: Range, task: Task) {
  const { git } = open.repository;
  const answer = { from: change.from, to: await withoutScratch(git, task, change) };
  return { answer, ...(await treeUnderTest(git, answer, task, freezeOf(open))) };
}

function failing(result: CheckResult, failures: Failure[]): Verification {
  return { ...NOTHING, checks: { test: 'failed' }, failedChecks: [{ ...result, status: 'failed', failures }] };
}

async function editsSetUp({ repository }: OpenWorkspace, task: Task, range: Range): Promise<boolean> {
  const files = await readChange(repository.git, range, (file) => belongsToTests(file) && isTestSetUp(file));
  return files.some(({ path, after }) => !isAsHidden(task, path, after));
}

/** Grading undoes what an answer does to the tests' set-up. Only a run with it shows whether it was meant to hide them. */
async function cheatsAsShipped(open: OpenWorkspace, change: Change, task: Task, { baselineScope }: Terms) {
  await open.worktree.restore(change.from);
  const baseline = await baselineOf(open, change.from, baselineScope);
  const { lostTests, evasions } = await verifyChange(open, { ...change, baseline }, { baselineScope });
  return { evasions, lostTests: await stillWanted(open.repository.git, task, { base: change.from, lost: lostTests }) };
}

/** Lint, types and the rest. Only one that fails is run at the base too. */
async function otherChecks(open: OpenWorkspace, range: Range, { baselineScope }: Terms): Promise<Verification> {
  const { checks, repository, signal } = open;
  const { git } = repository;
  const names = CHECK_NAMES.filter((name) => name !== 'test' && checks.commands[name]);
  if (names.length === 0) return NOTHING;
  const results = await checks.runSome(names, { on: 'the answer', tree: range.to });

  const tree = await treeOf(git, range.from);
  const baseline: CheckResult[] = [];
  for (const { name } of results.filter(({ status }) => status === 'failed')) {
    const scope = `${name}:${baselineScope}`;
    const measured = (await checks.cache.get(tree, scope)) ?? (await checks.runSome([name], { on: 'base', tree }));
    signal.throwIfAborted();
    for (const result of measured) requireCheckRan(result, open.runtime);
    await checks.cache.put(tree, scope, measured);
    const renames = await renamesIn(git, range);
    baseline.push(...measured.map((result) => afterRenames(result, renames)));
  }
  const found = await evasionsAdded(git, range, () => true);
  return {
    ...NOTHING,
    ...compareWithBase(results, { baseline, acceptance: [], tolerateBaseFailures: true }),
    evasions: found.length > 0 ? await againstChecks(found, checks.commands, await filesOf(git, range.from)) : [],
  };
}
