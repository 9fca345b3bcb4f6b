import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { closedObject } from '../../config/validation.ts';
import type { Terms } from '../../graph/judge/terms.ts';
import { targetOf } from '../../graph/workspace.ts';
import type { Project } from '../../jobs/project.ts';
import type { RunRow } from '../../store/tables/runs.ts';
import { resolveCommit } from '../../workspace/git/refs.ts';
import { acceptanceFor } from '../requests/preconditions.ts';
import { FeatureRequest } from '../requests/shapes.ts';

export const ScoreRequest = closedObject({
  task: z
    .string()
    .trim()
    .min(1, 'is blank. Give the id of a task or a run.')
    .optional()
    .describe('The id of an eval task, or of a run that has acceptance tests'),
  acceptance: FeatureRequest.shape.acceptance,
  repo: FeatureRequest.shape.repo,
  base: FeatureRequest.shape.base.describe(
    "A branch, tag or commit; by default the run's base, or else the target. An eval task keeps its own",
  ),
  diff: z
    .string({ error: 'is missing. Give it as text.' })
    .describe("A unified or V4A diff, or a model's whole reply that holds one"),
})
  .refine(
    ({ task, acceptance }) => (task === undefined) !== (acceptance === undefined),
    'Give the task as either "task" or "acceptance".',
  )
  .meta({ id: 'ScoreRequest' });

export type Task = Pick<RunRow, 'acceptance' | 'allowLostTests' | 'allowCheckChanges' | 'base'> & Pick<Terms, 'guards'>;

export async function taskOf(project: Project, request: z.infer<typeof ScoreRequest>): Promise<Task> {
  const run = request.task === undefined ? undefined : await project.store.runs.row(request.task);
  const acceptance = await acceptanceFor(project, run?.acceptance ?? request.acceptance);
  if (acceptance.length === 0) {
    throw new Problem(
      'invalid',
      'The task has no acceptance tests, so nothing can tell whether a diff solves it. Give a run that has some, or send them as "acceptance".',
    );
  }
  return {
    acceptance,
    base: await resolveCommit(project.repository.git, request.base ?? run?.base ?? (await targetOf(project))),
    allowLostTests: run?.allowLostTests ?? false,
    allowCheckChanges: run?.allowCheckChanges ?? false,
    guards: await project.store.lessons.active(project.repository.id),
  };
}
