import { type Outcome, wasDisowned } from '../../shapes/outcome.ts';

const PROVEN = 0.5;
const LAPSE = 0.05;
const MOST_FOR_LAPSES = 0.25;
const MOST_FOR_TOKENS = 0.1;
const MANY_TOKENS = 2_000_000;

/** What the run earned, with what happened since, as in docs/reference/behaviour.md. Null until people have decided. */
export function settleReward(reward: number | null, outcome: Outcome, isProven: boolean): number | null {
  const { landed, verdict, keepRate, satisfaction, conduct } = outcome;
  if (wasDisowned(outcome)) return -1;
  if (!landed) return null;

  const kept = keepRate ?? 1;
  const lapses = conduct ? conduct.thrashing + conduct.refusedCommands : 0;
  const cost =
    Math.min(MOST_FOR_LAPSES, lapses * LAPSE) + MOST_FOR_TOKENS * Math.min(1, (conduct?.tokens ?? 0) / MANY_TOKENS);
  const change = 1 + Math.max(0, reward ?? 0) + (isProven ? PROVEN : 0);
  const total = change * kept + (verdict ? 0.5 : 0) + ((satisfaction ?? 0.5) - 0.5) - cost;
  return Number(total.toFixed(6));
}
