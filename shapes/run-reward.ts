import type { Attempt } from './attempt.ts';
import type { Outcome } from './outcome.ts';

interface Rewarded {
  candidate: number;
  attempts: Pick<Attempt, 'candidate' | 'accepted' | 'reward'>[];
}

/**
 * What a run's own work earned: the lowest reward of its deliveries, since a follow-up starts with a new first try and
 * would otherwise pay for having been corrected. With no delivery, that of its Coder's last judged attempt.
 */
export function earnedBy({ candidate, attempts }: Rewarded): number | null {
  const own = attempts.filter((attempt) => attempt.candidate === candidate);
  const judged = own.flatMap(({ accepted, reward }) => (reward ? [{ accepted, total: reward.total }] : []));
  const delivered = judged.filter(({ accepted }) => accepted).map(({ total }) => total);
  return delivered.length > 0 ? Math.min(...delivered) : (judged.at(-1)?.total ?? null);
}

/** Whether any change that a run delivered was proven. A follow-up that only tidies takes nothing from that. */
export function isProvenRun(run: {
  candidate: number;
  attempts: Pick<Attempt, 'candidate' | 'accepted' | 'proven'>[];
}): boolean {
  return run.attempts.some(({ candidate, accepted, proven }) => candidate === run.candidate && accepted && proven);
}

/** What a run is listed and filtered by: what people made of it, and until they have decided, what it earned. */
export function rewardOfRun(run: Rewarded & { outcome: Outcome }): number | null {
  const { settledReward, settledBefore } = run.outcome;
  if (settledReward !== null) return settledReward;
  const earned = earnedBy(run);
  return earned === null ? null : Math.min(earned, settledBefore ?? earned);
}
