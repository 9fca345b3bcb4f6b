import { Problem } from '../../config/problem.ts';
import { withTaskCopy } from '../../features/evals/tasks/copy.ts';
import { findTask } from '../../features/evals/tasks/find.ts';
import { scoreReply } from '../../features/evals/tasks/grade.ts';
import { ScoreRequest, taskOf } from '../../features/score/request.ts';
import * as score from '../../features/score/score.ts';
import { Score } from '../../rewards/score.ts';
import { defineOperation } from '../operation.ts';

export const scoreDiff = defineOperation({
  name: 'scoreDiff',
  input: ScoreRequest,
  output: Score,
  async run(request, scope) {
    const { task, repo } = request;
    const subject = { reply: request.diff, signal: scope.signal };
    const found = task && (await findTask(scope, { task, repo }));
    if (found) return withTaskCopy(found, (workspace) => scoreReply(workspace, found.task, subject));

    const project = await (task ? scope.projectOfRun(task).catch(asUnknownTask(task)) : scope.project(repo));
    const { source } = project.repository;
    const trial = source && (await project.store.trialRepositories.find(source.id));
    if (trial) return scoreReply(project, trial.task, subject);
    return score.scoreDiff(project, await taskOf(project, request), subject);
  },
});

const asUnknownTask = (id: string) => (error: unknown) => {
  if (!(error instanceof Problem && error.kind === 'not-found')) throw error;
  throw new Problem('not-found', `No task or run has the id "${id}". \`burnish eval tasks\` lists the tasks.`);
};
