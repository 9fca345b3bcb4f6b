import { Problem } from '../../config/problem.ts';
import { findTask } from '../../features/evals/tasks/find.ts';
import { rewardReply } from '../../features/score/reply.ts';
import { ScoreRequest, taskOf } from '../../features/score/request.ts';
import { Score } from '../../rewards/score.ts';
import { defineOperation } from '../operation.ts';

export const scoreDiff = defineOperation({
  name: 'scoreDiff',
  input: ScoreRequest,
  output: Score,
  async run(request, scope) {
    const { task, repo, diff: reply } = request;
    const { signal } = scope;
    const found = task && (await findTask(scope, { task, repo }));
    if (found) return rewardReply({ reply, evalTask: found.task }, { ...found, signal });

    const project = await (task ? scope.projectOfRun(task).catch(asUnknownTask(task)) : scope.project(repo));
    const { source } = project.repository;
    const trial = source && (await project.store.trialRepositories.find(source.id));
    const asked = trial ? { evalTask: trial.task } : { task: await taskOf(project, request) };
    return rewardReply({ reply, ...asked }, { project, signal });
  },
});

const asUnknownTask = (id: string) => (error: unknown) => {
  if (!(error instanceof Problem && error.kind === 'not-found')) throw error;
  throw new Problem('not-found', `No task or run has the id "${id}". \`burnish eval tasks\` lists the tasks.`);
};
