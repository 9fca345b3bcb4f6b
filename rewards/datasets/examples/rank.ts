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

/** Positive when `a` is better, and 0 for a tie. */
export function compare(run: RunRecord, a: JudgedAttempt, b: JudgedAttempt): number {
  const others = meritsOf(run, b);
  const leads = meritsOf(run, a).map((merit, i) => merit - (others[i] ?? 0));
  return leads.find((lead) => Math.abs(lead) > 1e-9) ?? 0;
}

/** The weightiest first. */
function meritsOf(run: RunRecord, attempt: JudgedAttempt): number[] {
  const { verdict, landed = false, keepRate } = outcomeOf(run, attempt) ?? {};
  return [
    Number(attempt.solved ?? false),
    Number(attempt.accepted),
    isDisowned(run, attempt) ? -1 : Number(verdict === true),
    Number(landed),
    (landed && keepRate) || 0,
    attempt.reward.total,
  ];
}
