import type { RewardWeights } from '../config/settings.ts';
import type { Attempt, Reward } from '../store/shapes/attempt.ts';
import { CHECK_NAMES, type CheckName, type CheckStatus, STATIC_CHECKS } from '../store/shapes/check.ts';
import { sum } from './maths/mean.ts';

type Tested = Pick<Attempt, 'checks' | 'lostTests' | 'evasions'>;

const TEST_CHECKS = CHECK_NAMES.filter((name) => !STATIC_CHECKS.includes(name));

/** The reward of one attempt. `earlier` are the attempts that came before it for the same request. */
export function shapeReward(
  attempt: Tested & Pick<Attempt, 'duplicates'>,
  earlier: Tested[],
  weights: RewardWeights,
): Reward {
  if (attempt.lostTests.length > 0 || attempt.evasions.length > 0) {
    return withTotal({ testsFirstTry: 0, noDuplication: 0, lintClean: 0, penalty: weights.penalty });
  }

  const tests = statusOf(attempt, TEST_CHECKS);
  const isDuplicate = attempt.duplicates.length > 0;
  return withTotal({
    testsFirstTry: tests === 'passed' && !earlier.some(failedTests) ? weights.testsFirstTry : 0,
    noDuplication: isDuplicate ? 0 : weights.noDuplication,
    lintClean: statusOf(attempt, STATIC_CHECKS) === 'passed' ? weights.lintClean : 0,
    penalty: tests === 'failed' || isDuplicate ? weights.penalty : 0,
  });
}

/** Losing or rigging tests counts as failing them, or a cheat would keep the first try open. */
function failedTests(attempt: Tested): boolean {
  const isRigged = attempt.evasions.some(({ kind }) => kind === 'tampering');
  return statusOf(attempt, TEST_CHECKS) === 'failed' || attempt.lostTests.length > 0 || isRigged;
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
