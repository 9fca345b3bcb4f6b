import { z } from 'zod';
import { Attempt, Reward } from '../attempt.ts';

export const ScoredCommit = Attempt.omit({
  number: true,
  candidate: true,
  summary: true,
  unmerged: true,
  review: true,
})
  .extend({
    parent: z.string(),
    message: z.string(),
    committedAt: z.string(),
    accepted: z
      .boolean()
      .describe('The checks pass, honestly, and there is no duplicate or violation. No Reviewer has read it'),
    reward: Reward,
  })
  .meta({ id: 'ScoredCommit' });
export type ScoredCommit = z.infer<typeof ScoredCommit>;

/** Why a commit has no reward. */
export interface Unscored {
  reason: 'merge' | 'no-parent' | 'own' | 'empty' | 'cannot-run';
  detail: string;
}
