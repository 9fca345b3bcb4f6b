import { thisHour } from '../../config/time.ts';
import { asEdits } from '../../graph/judge/acceptance.ts';
import { judge, type Verdict } from '../../graph/judge/judge.ts';
import { applyReply } from '../../graph/judge/patch.ts';
import type { Verified } from '../../graph/judge/set-up.ts';
import { namesOf } from '../../graph/judge/standard.ts';
import { requireHomeOutside, type Workspace } from '../../graph/workspace.ts';
import { type Score, scoreChecked, scoreUnchecked, withNearness } from '../../rewards/score.ts';
import { forTheRecord } from '../../workspace/checks/compare/compare.ts';
import { ranIn } from '../../workspace/checks/parse/tally.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { editTree } from '../../workspace/git/edit-tree.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { chooseIsolation } from '../../workspace/sandbox/availability.ts';
import { failingAtBase } from '../evals/tasks/fail-to-pass.ts';
import { type Goal, nearnessOf } from './nearness.ts';
import { scoreOnce } from './once.ts';
import type { Task } from './request.ts';

/** Rewards a diff for a task. What can be told from the diff alone is answered without a worktree. */
export async function scoreDiff(
  workspace: Workspace,
  task: Task,
  { reply, signal }: { reply: string; signal: AbortSignal },
): Promise<Score> {
  const { git } = workspace.repository;
  chooseIsolation(workspace.settings, workspace.env);
  await requireHomeOutside(workspace);
  const tests = asEdits(task.acceptance);
  const start = await editTree(git, task.base, tests);

  // A model may have been shown the acceptance tests as files of the project.
  const patched = await applyReply(workspace, reply, [task.base, start]);
  if ('fault' in patched) return scoreUnchecked('unusable', workspace.scrub(patched.fault));

  const { from, to } = patched;
  const tree = await editTree(git, to, tests);
  const touched = new Set((await changedFiles(git, from, to)).map(({ path }) => path));
  const edited = (await changedFiles(git, to, tree)).find(({ path }) => touched.has(path));
  if (edited) return scoreUnchecked('cheated', `The diff edits the acceptance test ${edited.path}.`);
  if (tree === start) return scoreUnchecked('unusable', 'The diff changes nothing but the acceptance tests.');
  return scoreOnce(workspace, [task, tree], () => scoreTree(workspace, task, { tree, signal }));
}

/** Judges the task's base with its acceptance tests and a diff, on the evidence that a run would have. */
async function scoreTree(
  workspace: Workspace,
  task: Task,
  { tree, signal }: { tree: string; signal: AbortSignal },
): Promise<Score> {
  const change = { from: task.base, to: tree, label: 'the diff', isPatch: true };
  const verdict = await judge({ ...workspace, pool: 'score', signal }, change, { ...task, baselineScope: thisHour() });
  const { baseline = [], start }: Partial<Omit<Verified, 'status'>> = verdict.status === 'judged' ? verdict : {};
  const atBase = baseline.find(({ name }) => name === 'test');
  const failToPass = start ? await failingAtBase(start, task.acceptance, namesOf(atBase?.failures)) : [];
  return scoreVerdict(workspace, change, verdict, { tests: task.acceptance, failToPass, ran: ranIn(atBase?.tallies) });
}

/** Puts a verdict on the scale of diffs. Throws the Problem of one that could not be reached. */
export async function scoreVerdict(workspace: Workspace, range: Range, verdict: Verdict, goal: Goal): Promise<Score> {
  if (verdict.status === 'cannot-run') throw verdict.problem;
  if (verdict.status !== 'judged') {
    const reason = workspace.scrub(verdict.problem.message);
    if (verdict.status === 'ignored-file') return scoreUnchecked('unusable', reason);
    return withNearness(scoreUnchecked('unsolved', reason), -1);
  }
  const { failedChecks, checks } = verdict.evidence;
  const score = scoreChecked({ ...verdict.evidence, failedChecks: failedChecks.map(forTheRecord) });
  if (score.result !== 'unsolved' || checks.test === 'absent') return score;
  const failed = failedChecks.find(({ name }) => name === 'test');
  return withNearness(score, await nearnessOf(workspace.repository.git, range, failed, goal));
}
