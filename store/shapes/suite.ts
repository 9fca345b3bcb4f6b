import { z } from 'zod';

export const SuiteSummary = z
  .object({
    repo: z.string(),
    name: z.string(),
    tasks: z.number().int(),
    heldOut: z.number().int().describe('How many of them are in the test split'),
  })
  .meta({ id: 'SuiteSummary' });
export type SuiteSummary = z.infer<typeof SuiteSummary>;

export type SkipReason =
  | 'no-parent'
  | 'merge'
  | 'no-tests'
  | 'no-code'
  | 'too-large'
  | 'hidden-files'
  | 'no-message'
  | 'revert'
  | 'removed'
  | 'cannot-run'
  | 'passes-before'
  | 'fails-after'
  | 'flaky';

/** Why a commit made no task. */
export interface Skip {
  reason: SkipReason;
  detail: string;
}
