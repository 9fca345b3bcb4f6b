import { z } from 'zod';
import { EvalTask } from './eval-task.ts';

export const SuiteSummary = z
  .object({
    repo: z.string(),
    name: z.string(),
    tasks: z.number().int(),
    heldOut: z.number().int().describe('How many of them are in the test split'),
  })
  .meta({ id: 'SuiteSummary' });
export type SuiteSummary = z.infer<typeof SuiteSummary>;

/** A task without its files, for listings. */
export const TaskSummary = EvalTask.omit({ tests: true, removedTests: true, standard: true })
  .extend({ testFiles: z.array(z.string()) })
  .meta({ id: 'TaskSummary' });
export type TaskSummary = z.infer<typeof TaskSummary>;

export function summaryOfTask(task: EvalTask): TaskSummary {
  return TaskSummary.parse({ ...task, testFiles: task.tests.map(({ path }) => path) });
}

/** Why a candidate of `eval synth` made no task. */
export const Miss = z.enum(['unnoticed', 'repeat', 'too-broad', 'does-not-load', 'hangs', 'flaky', 'looks-rigged']);
export type Miss = z.infer<typeof Miss>;

export const Synthesis = z.object({
  suite: z.string(),
  tasks: z.array(TaskSummary).describe('Oldest first, with those that the suite had already'),
  added: z.number().int(),
  tried: z.number().int().describe('How many candidates were run'),
  skipped: z.partialRecord(Miss, z.number().int()),
  stoppedAt: z.enum(['limit', 'end', 'misses']),
});
export type Synthesis = z.infer<typeof Synthesis>;

export type SkipReason =
  | Miss
  | 'no-parent'
  | 'merge'
  | 'no-tests'
  | 'no-code'
  | 'too-large'
  | 'out-of-reach'
  | 'no-message'
  | 'revert'
  | 'removed'
  | 'cannot-run'
  | 'passes-before'
  | 'fails-after';

/** Why a commit made no task. */
export interface Skip {
  reason: SkipReason;
  detail: string;
}
