// An eval is planned first, which spends nothing, and then run. Running it again takes up where it stopped.
import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { closedObject } from '../../config/validation.ts';
import { openSuite, type Suite } from '../../features/evals/tasks/suite.ts';
import * as evals from '../../features/evals/trials/run.ts';
import type { Project } from '../../jobs/project.ts';
import { Arm, Eval } from '../../shapes/evals/eval.ts';
import { type EvalTask, Split } from '../../shapes/evals/eval-task.ts';
import { defineOperation } from '../operation.ts';
import { ById } from '../schemas.ts';

export const Count = z.int().positive();
export const Cap = z.number().positive().optional().describe('For all of it, resumes included');

/** What is to be tried, and with what. */
export const Plan = closedObject({
  suite: z.string().optional(),
  split: Split.optional(),
  taskIds: z.array(z.string()).optional(),
  arm: Arm,
  maxCostUsd: Cap,
});
export type Plan = z.infer<typeof Plan>;

/** What may still change once it has begun. */
export const Pace = closedObject({
  concurrency: Count.optional(),
  maxCostUsd: Cap,
  onStart: z.custom<evals.ResumeOptions['onStart']>().optional(),
  onTrial: z.custom<evals.ResumeOptions['onTrial']>().optional(),
  onStep: z.custom<evals.ResumeOptions['onStep']>().optional(),
});
export type Pace = z.infer<typeof Pace>;

export const planEval = defineOperation({
  name: 'planEval',
  input: Plan.extend({ repeats: Count.optional() }),
  output: Eval,
  async run({ repeats, ...plan }, scope) {
    const project = await scope.project();
    return evals.planEval(project, await withTasks(project, plan), repeats);
  },
});

export const planCollection = defineOperation({
  name: 'planCollection',
  input: Plan.extend({ samples: Count.optional() }),
  output: Eval,
  async run({ samples, ...plan }, scope) {
    const project = await scope.project();
    return evals.planCollection(project, await withTasks(project, plan), samples);
  },
});

export const runEval = defineOperation({
  name: 'runEval',
  input: Pace.extend(ById.shape),
  output: Eval,
  run: async ({ id, ...pace }, { project, signal }) => evals.resumeEval(await project(), id, { ...pace, signal }),
});

/** How many rows of training data there are from the runs since a time, by format. */
export const countNewRows = defineOperation({
  name: 'countNewRows',
  input: closedObject({ since: z.iso.datetime() }),
  output: z.record(z.string(), z.int()),
  async run({ since }, scope) {
    const { countRows } = await import('../../features/datasets/export.ts');
    const project = await scope.project();
    const rows: Record<string, number> = {};
    for (const format of ['sft', 'dpo', 'kto'] as const) rows[format] = await countRows(project, { format, since });
    return rows;
  },
});

export async function withTasks(project: Project, plan: Plan): Promise<evals.EvalPlan> {
  const suite = await openSuite(project, plan.suite);
  return { suite, tasks: chooseTasks(suite, plan), arm: plan.arm, maxCostUsd: plan.maxCostUsd };
}

function chooseTasks({ name, tasks }: Suite, { split, taskIds }: Plan): EvalTask[] {
  const listing = `\`burnish eval tasks --suite ${name}\` lists them.`;
  const unknown = taskIds?.find((id) => !tasks.some((task) => task.id === id));
  if (unknown !== undefined) throw new Problem('invalid', `The suite "${name}" has no task "${unknown}". ${listing}`);

  const chosen = tasks.filter((task) => (taskIds?.includes(task.id) ?? true) && (!split || task.split === split));
  if (chosen.length > 0) return chosen;
  throw new Problem('invalid', `None of those tasks is in the ${split} split. ${listing}`);
}
