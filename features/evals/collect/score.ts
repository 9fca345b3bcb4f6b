import { Problem } from '../../../config/problem.ts';
import { applyReply } from '../../../graph/judge/patch.ts';
import type { Workspace } from '../../../graph/workspace.ts';
import { type Score, scoreUnchecked } from '../../../rewards/score.ts';
import { type EvalTask, isTested } from '../../../shapes/evals/eval-task.ts';
import { resolveCommit } from '../../../workspace/git/refs.ts';
import { scoreTask } from '../tasks/grade.ts';

/** Rewards a diff for the task of a trial, in that trial's project. The hidden tests stand in for the visible ones. */
export async function scoreAgainstHidden(
  workspace: Workspace,
  task: EvalTask,
  { reply, signal }: { reply: string; signal: AbortSignal },
): Promise<Score> {
  if (!isTested(task)) {
    throw new Problem(
      'invalid',
      'The task has no hidden tests, so nothing can tell whether a diff solves it. Give another.',
    );
  }
  const { git } = workspace.repository;
  const base = await resolveCommit(git, task.base);
  const patched = await applyReply(workspace, reply, [base]);
  if ('fault' in patched) return scoreUnchecked('unusable', workspace.scrub(patched.fault));
  return scoreTask(workspace, task, { tree: patched.to, signal });
}
