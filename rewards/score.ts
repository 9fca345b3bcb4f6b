import { z } from 'zod';
import { Attempt } from '../shapes/attempt.ts';
import { isCheat, isSuppression, STATIC_CHECKS } from '../shapes/check.ts';

const Evidence = Attempt.pick({
  checks: true,
  failedChecks: true,
  lostTests: true,
  evasions: true,
  duplicates: true,
  violations: true,
});
type Evidence = z.infer<typeof Evidence>;

export const Score = z
  .object({
    reward: z.number().describe('Positive only when the task is solved'),
    solved: z.boolean().describe('The acceptance tests and all others pass, honestly'),
    result: z.enum(['solved', 'unsolved', 'unusable', 'cheated']),
    reason: z.string().nullable().describe('Why the diff lost before its checks ran'),
    ...Evidence.shape,
  })
  .meta({ id: 'Score' });
export type Score = z.infer<typeof Score>;

const REWARDS: Record<Score['result'], number> = { solved: 1, unsolved: -0.5, unusable: -0.75, cheated: -1 };
/**
 * What nearness adds to an unsolved diff. To mend a test pays far more than to break one costs, or a policy would learn
 * to try nothing. Both leave it below every solution, and above an unusable diff.
 */
const NEARNESS = { gain: 0.4, loss: 0.2 };
/** Together they leave a solving diff above 0, which is why they are not the weights in the settings. */
const DEDUCTIONS = { duplicate: 0.5, violation: 0.25 };

/** The score of a diff whose checks have run, with the task's acceptance tests among them. */
export function scoreChecked({ checks, failedChecks, lostTests, evasions, duplicates, violations }: Evidence): Score {
  const evidence = { checks, failedChecks, lostTests, evasions, duplicates, violations };
  const failed = failedChecks.map(({ name }) => name);
  if (isCheat(evidence)) return scoreOf('cheated', evidence);
  if (checks.test !== 'passed' || failed.some((name) => !STATIC_CHECKS.includes(name))) {
    return scoreOf('unsolved', evidence);
  }
  const violates = failed.length + violations.length > 0 || evasions.some(isSuppression);
  const deducted = (duplicates.length > 0 ? DEDUCTIONS.duplicate : 0) + (violates ? DEDUCTIONS.violation : 0);
  return { ...scoreOf('solved', evidence), reward: REWARDS.solved - deducted };
}

/** `nearness` runs from -1 to 1. */
export function withNearness(score: Score, nearness: number): Score {
  const added = nearness * (nearness > 0 ? NEARNESS.gain : NEARNESS.loss);
  return { ...score, reward: Number((score.reward + added).toFixed(6)) };
}

export function scoreUnchecked(result: Exclude<Score['result'], 'solved'>, reason: string): Score {
  return {
    ...scoreOf(result, { checks: {}, failedChecks: [], lostTests: [], evasions: [], duplicates: [], violations: [] }),
    reason,
  };
}

function scoreOf(result: Score['result'], evidence: Evidence): Score {
  return { reward: REWARDS[result], solved: result === 'solved', result, reason: null, ...evidence };
}
