import { type Outcome, wasDisowned, wasRewritten } from '../../../store/shapes/outcome.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';

/** The run's outcome, if it speaks of this attempt. Nobody saw a rejected attempt, or a losing rival's. */
export function outcomeOf(run: RunRecord, attempt: JudgedAttempt): Outcome | undefined {
  return !run.scored && attempt.accepted && attempt.candidate === run.candidate ? run.outcome : undefined;
}

export function isDisowned(run: RunRecord, attempt: JudgedAttempt): boolean {
  const outcome = outcomeOf(run, attempt);
  return outcome !== undefined && wasDisowned(outcome);
}

export function isGood(run: RunRecord, attempt: JudgedAttempt): boolean {
  const outcome = outcomeOf(run, attempt);
  const isRewritten = outcome && wasRewritten(outcome);
  return attempt.accepted && attempt.solved !== false && !isDisowned(run, attempt) && !isRewritten;
}

/** Hidden tests know better than the checks and the Reviewer. */
export function isRight({ solved, accepted }: JudgedAttempt): boolean {
  return solved ?? accepted;
}

/** The weightiest first. */
const MERITS = ['solved', 'accepted', 'verdict', 'landed', 'keepRate', 'reward'] as const;
export type Merit = (typeof MERITS)[number];

/** Positive when `a` is better, and 0 for a tie. */
export function compare(run: RunRecord, a: JudgedAttempt, b: JudgedAttempt): number {
  const merit = decidingMerit(run, a, b);
  return merit ? meritsOf(run, a)[merit] - meritsOf(run, b)[merit] : 0;
}

export function decidingMerit(run: RunRecord, a: JudgedAttempt, b: JudgedAttempt): Merit | undefined {
  const [ours, theirs] = [meritsOf(run, a), meritsOf(run, b)];
  return MERITS.find((merit) => Math.abs(ours[merit] - theirs[merit]) > 1e-9);
}

function meritsOf(run: RunRecord, attempt: JudgedAttempt): Record<Merit, number> {
  const { verdict, landed = false, keepRate } = outcomeOf(run, attempt) ?? {};
  return {
    solved: Number(attempt.solved ?? false),
    accepted: Number(attempt.accepted),
    verdict: isDisowned(run, attempt) ? -1 : Number(verdict === true),
    landed: Number(landed),
    keepRate: (landed && keepRate) || 0,
    reward: attempt.reward.total,
  };
}
