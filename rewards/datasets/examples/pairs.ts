import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Drop } from './example.ts';
import { compare, isDisowned, isRight, isUnproven, standingReward } from './rank.ts';
import type { Task } from './tasks.ts';

export interface Pair {
  source: 'repair' | 'rivals';
  chosen: JudgedAttempt;
  rejected: JudgedAttempt;
}

/** Each rejected attempt against the one that the same Coder got accepted. */
export function repairsOf(run: RunRecord, { attempts }: Task): (Pair | Drop)[] {
  return attempts
    .filter((attempt) => !attempt.accepted)
    .flatMap((rejected) => {
      const repairs = ({ accepted, candidate, parent }: JudgedAttempt) =>
        accepted && candidate === rejected.candidate && parent === rejected.parent;
      const chosen = attempts.find(repairs);
      if (chosen) return [decide(run, 'repair', [chosen, rejected])];
      return run.attempts.some(repairs) ? ['message-between' as const] : [];
    });
}

/** Each candidate's last attempt against each other's. */
export function rivalPairsOf(run: RunRecord, { attempts }: Task): (Pair | Drop)[] {
  const finals = [...new Map(attempts.map((attempt) => [attempt.candidate, attempt])).values()];
  return finals.flatMap((a, i) => finals.slice(i + 1).map((b) => decide(run, 'rivals', [a, b])));
}

function decide(run: RunRecord, source: Pair['source'], [a, b]: [JudgedAttempt, JudgedAttempt]): Pair | Drop {
  const lead = compare(run, a, b);
  const [chosen, rejected] = lead > 0 ? [a, b] : [b, a];
  if (chosen.solved === false) return 'none-solved';
  if (!isRight(chosen)) return 'none-accepted';
  if (isDisowned(run, chosen)) return 'disowned';
  if (isUnproven(chosen)) return 'unproven';
  return lead === 0 ? 'tie' : { source, chosen, rejected };
}

export function marginOf(run: RunRecord, { chosen, rejected }: Pair): number {
  const rewardOf = (side: JudgedAttempt) => (side.solved === undefined ? side.reward.total : standingReward(run, side));
  return Math.max(rewardOf(chosen) - rewardOf(rejected), 0);
}
