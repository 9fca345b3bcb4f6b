import { isUntested } from '../../../shapes/check.ts';
import { type Outcome, wasDisowned, wasRewritten } from '../../../shapes/outcome.ts';
import { rewardOfRun } from '../../../shapes/run-reward.ts';
import type { JudgedAttempt, JudgedRun, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';

export const rangeOf = ({ parent, commit }: JudgedAttempt): Range => ({ from: parent, to: commit });

/** The run's outcome, if it speaks of this attempt. Nobody saw a rejected attempt, or a losing rival's. */
export function outcomeOf(run: JudgedRun, attempt: JudgedAttempt): Outcome | undefined {
  return !run.scored && attempt.accepted && attempt.candidate === run.candidate ? run.outcome : undefined;
}

export function isDisowned(run: JudgedRun, attempt: JudgedAttempt): boolean {
  const outcome = outcomeOf(run, attempt);
  return outcome !== undefined && wasDisowned(outcome);
}

export function isGood(run: JudgedRun, attempt: JudgedAttempt): boolean {
  const outcome = outcomeOf(run, attempt);
  const isRewritten = outcome && wasRewritten(outcome);
  return attempt.accepted && attempt.solved !== false && !isDisowned(run, attempt) && !isRewritten;
}

/** No test ran on it, hidden or not. Such work may be bad on other grounds, but nothing shows that it is good. */
export function isUnproven({ checks, solved }: JudgedAttempt): boolean {
  return isUntested(checks) && !solved;
}

/** It is no good example, though it may still be the better of a pair: a model would learn to write idle tests. */
export function provesNothing(attempt: JudgedAttempt): boolean {
  return isUnproven(attempt) || (attempt.hasIdleTests === true && !attempt.solved);
}

/** As `/v1/score` has them. */
const GRADED = { solved: 1, unsolved: -0.5 };

/**
 * Delivered work goes by its run's reward, which has what people made of it. Hidden tests overrule the shaped reward, which
 * pays more for a comment at the first try than for the fix at the second.
 */
export function standingReward(run: RunRecord, attempt: JudgedAttempt): number {
  const { solved, accepted, reward } = attempt;
  if (solved === undefined) return (outcomeOf(run, attempt) && rewardOfRun(run)) ?? reward.total;
  return solved ? Math.max(reward.total, accepted ? GRADED.solved : 0) : Math.min(reward.total, GRADED.unsolved);
}

/** Hidden tests know better than the checks and the Reviewer. */
export function isRight({ solved, accepted }: JudgedAttempt): boolean {
  return solved ?? accepted;
}

/** The weightiest first. */
const CRITERIA = ['solved', 'accepted', 'good', 'verdict', 'landed', 'keepRate', 'proven', 'reward'] as const;
export type Criterion = (typeof CRITERIA)[number];

/** Positive when `a` is better, and 0 for a tie. */
export function compare(run: RunRecord, a: JudgedAttempt, b: JudgedAttempt): number {
  const criterion = decidingCriterion(run, a, b);
  return criterion ? scoresOf(run, a)[criterion] - scoresOf(run, b)[criterion] : 0;
}

export function decidingCriterion(run: RunRecord, a: JudgedAttempt, b: JudgedAttempt): Criterion | undefined {
  const [ours, theirs] = [scoresOf(run, a), scoresOf(run, b)];
  // A difference from NaN, which stands for unknown, decides nothing.
  return CRITERIA.find((criterion) => Math.abs(ours[criterion] - theirs[criterion]) > 1e-9);
}

function scoresOf(run: RunRecord, attempt: JudgedAttempt): Record<Criterion, number> {
  const { verdict, landed = false, keepRate } = outcomeOf(run, attempt) ?? {};
  return {
    solved: Number(attempt.solved ?? false),
    accepted: Number(attempt.accepted),
    good: Number(isGood(run, attempt)),
    verdict: isDisowned(run, attempt) ? -1 : Number(verdict === true),
    landed: Number(landed),
    keepRate: (landed && keepRate) || 0,
    proven: Number(attempt.proven ?? Number.NaN),
    reward: attempt.reward.total,
  };
}
