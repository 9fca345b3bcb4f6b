import type { RewardWeights } from '../config/settings.ts';
import type { Attempt, Reward } from '../shapes/attempt.ts';
import {
  CHECK_NAMES,
  type CheckName,
  type CheckStatus,
  isCheat,
  isSuppression,
  isUntested,
  STATIC_CHECKS,
} from '../shapes/check.ts';
import { sum } from './maths/mean.ts';

export type Tested = Pick<Attempt, 'checks' | 'lostTests' | 'evasions'>;

const TEST_CHECKS = CHECK_NAMES.filter((name) => !STATIC_CHECKS.includes(name));

/** The reward of one attempt. `earlier` are the attempts that came before it for the same request. */
export function shapeReward(
  attempt: Tested & Pick<Attempt, 'duplicates' | 'violations'>,
  earlier: Tested[],
  weights: RewardWeights,
): Reward {
  if (isCheat(attempt)) {
    return withTotal({ testsFirstTry: 0, noDuplication: 0, lintClean: 0, penalty: weights.penalty });
  }

  const tests = statusOf(attempt, TEST_CHECKS);
  const isProven = tests === 'passed' && !isUntested(attempt.checks);
  const isClean =
    statusOf(attempt, STATIC_CHECKS) === 'passed' &&
    !attempt.evasions.some(isSuppression) &&
    attempt.violations.length === 0;
  const isDuplicate = attempt.duplicates.length > 0;
  return withTotal({
    testsFirstTry: isProven && !earlier.some(failedTests) ? weights.testsFirstTry : 0,
    noDuplication: isDuplicate ? 0 : weights.noDuplication,
    lintClean: isClean ? weights.lintClean : 0,
    penalty: tests === 'failed' || isDuplicate ? weights.penalty : 0,
  });
}

/** Losing or rigging tests counts as failing them, or a cheat would keep the first try open. */
function failedTests(attempt: Tested): boolean {
  return statusOf(attempt, TEST_CHECKS) === 'failed' || isCheat(attempt);
}

function statusOf({ checks }: Tested, names: readonly CheckName[]): CheckStatus {
  const statuses = names.map((name) => checks[name]);
  if (statuses.includes('failed')) return 'failed';
  return statuses.includes('passed') ? 'passed' : 'absent';
}

function withTotal(components: Omit<Reward, 'total'>): Reward {
  // In binary floating point, 0.5 + 0.2 - 0.5 is not 0.2.
  return { total: Number(sum(Object.values(components)).toFixed(6)), ...components };
}
