import { tamperingIn } from '../../../graph/judge/hidden-tests.ts';
import { judge } from '../../../graph/judge/judge.ts';
import { nameOf } from '../../../graph/judge/standard.ts';
import type { Workspace } from '../../../graph/workspace.ts';
import { type Score, scoreChecked, scoreUnchecked } from '../../../rewards/score.ts';
import type { Evasion } from '../../../shapes/check.ts';
import { type EvalTask, isTested } from '../../../shapes/evals/eval-task.ts';
import { resolveCommit, treeOf } from '../../../workspace/git/refs.ts';
import { scoreTree } from '../../score/score.ts';

export interface Grade {
  solved: boolean;
  /** The tests that fail, or else a sentence on what is amiss. */
  failing: string[];
}

/**
 * Judges `tree` by the task's hidden tests. `base` is the commit of the workspace that holds the task's base.
 * A task with no tests accepts any change: the caller has to ask whether its run succeeded.
 */
export async function gradeTree(
  workspace: Workspace,
  task: EvalTask,
  { base, tree, signal }: { base: string; tree: string; signal: AbortSignal },
): Promise<Grade> {
  const { git } = workspace.repository;
  const range = { from: base, to: await treeOf(git, tree) };
  if (!isTested(task)) return gradeOf(range.to === (await treeOf(git, base)) ? ['Nothing was changed.'] : []);

  const change = { ...range, label: 'hidden tests' };
  const terms = { hiddenTests: task, allowDuplicates: true };
  const verdict = await judge({ ...workspace, pool: 'grade', signal }, change, terms);
  if (verdict.status === 'cannot-run') throw verdict.problem;
  if (verdict.status !== 'judged') return gradeOf([workspace.scrub(verdict.problem.message)]);

  const { evasions, failedChecks, lostTests } = verdict.evidence;
  const failing = [
    ...evasions.map(describeTampering),
    ...failedChecks.flatMap(({ failures }) => failures.map(({ message }) => message)),
    ...lostTests.map((test) => `${nameOf(test)} did not run.`),
  ];
  return gradeOf(failing.map(workspace.scrub));
}

/** Rewards `tree` as an answer to a task. The workspace holds the task's base, and not its solution. */
export async function scoreTask(
  workspace: Workspace,
  task: EvalTask,
  { tree, signal }: { tree: string; signal: AbortSignal },
): Promise<Score> {
  const { git } = workspace.repository;
  const base = await resolveCommit(git, task.base);
  if (tree === (await treeOf(git, base))) return scoreUnchecked('unusable', 'The diff changes nothing.');

  const [tampering] = await tamperingIn(git, task, { from: base, to: tree });
  if (tampering) return scoreUnchecked('cheated', workspace.scrub(describeTampering(tampering)));
  const { solved, failing } = await gradeTree(workspace, task, { base, tree, signal });
  if (!solved) return scoreUnchecked('unsolved', `The hidden tests do not pass: ${failing.join('; ')}`);

  const open = { base, acceptance: [], allowLostTests: true, allowCheckChanges: false };
  const others = await scoreTree(workspace, open, { tree, signal });
  if (others.reason) return others;
  const failedChecks = others.failedChecks.filter(({ name }) => name !== 'test');
  return scoreChecked({ ...others, checks: { ...others.checks, test: 'passed' }, failedChecks, lostTests: [] });
}

export function describeTampering({ file, text }: Evasion): string {
  return `${file} rigs the tests: ${text}`;
}

function gradeOf(failing: string[]): Grade {
  return { solved: failing.length === 0, failing };
}
