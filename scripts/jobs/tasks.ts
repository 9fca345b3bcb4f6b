import { plural } from '../../config/words.ts';
import { gatherTasks, RUNS_SUITE } from '../../features/evals/tasks/gather.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import type { Job } from './job.ts';

export const makeTasks: Job = async ({ project, signal }) => {
  if (!project.settings.evals.fromRuns) return { summary: 'evals.fromRuns is off.', skipped: true };
  const { added, removed, skipped, waiting } = await gatherTasks(project, signal);
  const sentences = [
    added.length > 0 && `Added ${plural(added.length, 'task')} to the suite "${RUNS_SUITE}".`,
    removed.length > 0 && `Removed ${plural(removed.length, 'task')} whose change was rejected or reverted.`,
    skipped.length > 0 && `${plural(skipped.length, 'proven run')} made no task.`,
    waiting > 0 && `${plural(waiting, 'run')} left for the next night.`,
  ];
  return {
    summary: sentences.filter(Boolean).join(' ') || 'No proven run is new.',
    counts: { added: added.length, removed: removed.length, skipped: skipped.length },
    warnings: skipped.map(({ runId, detail }) => `Run ${runId} made no task. ${oneLine(detail, 300)}`),
  };
};
