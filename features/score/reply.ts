// The reward for a model's reply, from this process or from a worker of the fleet.
import { type Errand, requireWorker, runErrand } from '../../jobs/fleet/ask.ts';
import type { Project } from '../../jobs/project.ts';
import type { Score } from '../../rewards/score.ts';
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import { withTaskCopy } from '../evals/tasks/copy.ts';
import { commitsOfTask, scoreReply } from '../evals/tasks/grade.ts';
import { scoreOnce } from './once.ts';
import type { Task } from './request.ts';
import { scoreDiff } from './score.ts';

type Question = { reply: string } & ({ evalTask: EvalTask } | { task: Task });

export const SCORING: Errand<Question, Score> = {
  name: 'score',
  kind: 'grading',
  run(question, { project, source, signal }) {
    const subject = { reply: question.reply, signal };
    if ('task' in question) return scoreDiff(project, question.task, subject);
    const task = question.evalTask;
    // A trial's repository is a copy of the task's base already.
    if (project.repository.source) return scoreReply(project, task, subject);
    return withTaskCopy({ task, project, source }, (copy) => scoreReply(copy, task, subject));
  },
};

/** Replies that are the same word for word share one job. Others that come to the same tree do so on each machine. */
export function rewardReply(
  question: Question,
  { project, source = project, signal }: { project: Project; source?: Project; signal: AbortSignal },
): Promise<Score> {
  const commits = 'task' in question ? [question.task.base] : commitsOfTask(question.evalTask);
  return scoreOnce(project, question, async () => {
    await requireWorker(project);
    return runErrand(SCORING, question, { project, source, signal, commits });
  });
}
