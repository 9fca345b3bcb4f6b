import { Problem } from '../../../config/problem.ts';
import { thisHour } from '../../../config/time.ts';
import { describeTampering } from '../../../graph/judge/cheats.ts';
import { judge, type Verdict } from '../../../graph/judge/judge.ts';
import { applyReply } from '../../../graph/judge/patch.ts';
import { nameOf } from '../../../graph/judge/standard.ts';
import { solutionIn } from '../../../graph/judge/task-tests.ts';
import type { Workspace } from '../../../graph/workspace.ts';
import type { Errand } from '../../../jobs/fleet/ask.ts';
import { type Score, scoreUnchecked } from '../../../rewards/score.ts';
import type { Duplicate } from '../../../shapes/attempt.ts';
import { type EvalTask, isTested } from '../../../shapes/evals/eval-task.ts';
import { entriesOf } from '../../../workspace/git/edit-tree.ts';
import { treeOf } from '../../../workspace/git/refs.ts';
import { usersCheckout } from '../../../workspace/git/repository.ts';
import { scoreOnce } from '../../score/once.ts';
import { scoreVerdict } from '../../score/score.ts';

export interface Grade {
  solved: boolean;
  /** The tests that fail, or else a sentence on what is amiss. */
  failing: string[];
}

/** `work` and `base` are commits of a trial's repository. */
export const GRADING: Errand<{ task: EvalTask; base: string; work: string }, Grade> = {
  name: 'grade',
  kind: 'grading',
  run: ({ task, base, work }, { project, signal }) => gradeTree(project, task, { base, tree: work, signal }),
};

/** Those that a worker needs, to judge an answer. */
export function commitsOfTask({ base, solution }: Pick<EvalTask, 'base' | 'solution'>): string[] {
  return solution ? [base, solution] : [base];
}

/**
 * Judges `tree` by the task's tests alone. `base` is the commit of the workspace that holds the task's base.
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
  const terms = { task, testsOnly: true, allowDuplicates: true };
  const verdict = await judge({ ...workspace, pool: 'grade', signal }, change, terms);
  if (verdict.status === 'cannot-run') throw verdict.problem;
  if (verdict.status !== 'judged') return gradeOf([workspace.scrub(verdict.problem.message)]);

  const { evasions, failedChecks, lostTests } = verdict.evidence;
  const failures = failedChecks.flatMap((check) => check.failures);
  const failing = [
    ...evasions.map(describeTampering),
    ...failures.map((failure) => (failure.file || failure.test ? nameOf(failure) : failure.message)),
    ...lostTests.map((test) => `${nameOf(test)} did not run.`),
  ];
  return gradeOf([...new Set(failing)].map(workspace.scrub));
}

/** Rewards `tree` as an answer to a task. The workspace holds the task's base, and not its solution. */
export async function scoreTask(
  workspace: Workspace,
  task: EvalTask,
  { tree, signal }: { tree: string; signal: AbortSignal },
): Promise<Score> {
  requireTested(task);
  if (tree === (await treeOf(workspace.repository.git, task.base))) {
    return scoreUnchecked('unusable', 'The diff changes nothing.');
  }
  const change = { from: task.base, to: tree, label: 'the answer', isPatch: true };
  const goal = { ...task, ran: task.standard?.ran ?? 0 };
  return scoreOnce(workspace, [task, tree], async () => {
    const verdict = await judge({ ...workspace, pool: 'score', signal }, change, { task, baselineScope: thisHour() });
    return scoreVerdict(workspace, change, await withoutOwnTwins(workspace, task, tree, verdict), goal);
  });
}

/** As `scoreTask`, for the diff in a model's reply. */
export async function scoreReply(
  workspace: Workspace,
  task: EvalTask,
  { reply, signal }: { reply: string; signal: AbortSignal },
): Promise<Score> {
  requireTested(task);
  const patched = await applyReply(workspace, reply, [task.base]);
  if ('fault' in patched) return scoreUnchecked('unusable', workspace.scrub(patched.fault));
  return scoreTask(workspace, task, { tree: patched.to, signal });
}

export function requireTested(task: EvalTask): void {
  if (isTested(task)) return;
  throw new Problem('invalid', 'The task has no tests, so nothing can tell whether an answer solves it. Give another.');
}

/** The project may have had a twin of the code that the task asks for, or the solution may add one. */
async function withoutOwnTwins(workspace: Workspace, task: EvalTask, tree: string, verdict: Verdict): Promise<Verdict> {
  if (verdict.status !== 'judged' || verdict.evidence.duplicates.length === 0) return verdict;
  const source = usersCheckout(workspace.repository).git;
  const solution = await solutionIn(source, task);
  if (!solution) return verdict;
  const [own, solved] = await Promise.all([entriesOf(workspace.repository.git, tree), entriesOf(source, solution)]);
  const isAsked = ({ file, symbol }: Duplicate) =>
    own.get(file)?.object === solved.get(file)?.object ||
    task.functions?.some((id) => id.startsWith(`${file}#`) && id.split(/[#.]/).at(-1) === symbol);
  const duplicates = verdict.evidence.duplicates.filter((duplicate) => !isAsked(duplicate));
  return { ...verdict, evidence: { ...verdict.evidence, duplicates } };
}

function gradeOf(failing: string[]): Grade {
  return { solved: failing.length === 0, failing };
}
