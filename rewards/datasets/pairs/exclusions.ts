import type { Exclusion } from '../../../store/tables/datasets/exclusions.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Pair } from '../examples/pairs.ts';
import { outcomeOf } from '../examples/rank.ts';
import type { Sides } from '../examples/sides.ts';

/** Names the attempts in the order of their numbers, since an outcome may yet make them change places. */
export function pairIdOf(run: RunRecord, chosen: JudgedAttempt | undefined, rejected: JudgedAttempt): string {
  if (!chosen) return `${run.id}-kept`;
  const numbers = [chosen.number, rejected.number].sort((a, b) => a - b);
  return [run.id, ...numbers].join('-');
}

export function runIdIn(pairId: string): string {
  return pairId.replace(/-(kept|\d+-\d+)$/, '');
}

/** It holds for every pair of the same two patches, or a repeat would take the excluded pair's place. */
export function exclusionOf(run: RunRecord, { chosen, rejected }: Pair, sides: Sides): Exclusion | undefined {
  if (run.exclusions.length === 0) return undefined;
  const ids = sides
    .twinsOf(chosen)
    .flatMap((better) => sides.twinsOf(rejected).map((worse) => pairIdOf(run, better, worse)));
  return run.exclusions.find(({ pairId }) => ids.includes(pairId));
}

/** A person who doubts a pair doubts its sides' labels too. Of a kept pair, the side is all that the run delivered. */
export function isInExcludedPair(run: RunRecord, attempt: JudgedAttempt): boolean {
  return run.exclusions.some(({ source, chosen, rejected }) =>
    source === 'kept' ? outcomeOf(run, attempt) !== undefined : [chosen, rejected].includes(attempt.number),
  );
}
