import { describe, expect, it } from 'vitest';
import { Settings } from '../config/settings.ts';
import { shapeReward } from './shape.ts';

type Judged = Parameters<typeof shapeReward>[0];

const { rewards } = Settings.parse({});
const PLACE = { file: 'a.ts', symbol: 'f', startLine: 1, endLine: 9 };
const CLEAN: Judged = {
  checks: { test: 'passed', lint: 'passed' },
  lostTests: [],
  evasions: [],
  duplicates: [],
  violations: [],
};
const DUPLICATE: Judged = { ...CLEAN, duplicates: [{ ...PLACE, similarity: 0.97, original: PLACE }] };
const CHEAT: Judged = { ...CLEAN, lostTests: [{ file: 'a.test.ts', test: 'adds', how: 'skipped' }] };
const evading = (kind): Judged => ({ ...CLEAN, evasions: [{ kind, text: '' }] });
const withChecks = (checks: Judged['checks']): Judged => ({ ...CLEAN, checks: { ...CLEAN.checks, ...checks } });
const FAILING = withChecks({ test: 'failed' });

describe('the reward', () => {
  it.each<[string, number, Judged, Judged[]]>([
    ['a clean first attempt', 1.7, CLEAN, []],
    ['a duplicate', 0.7, DUPLICATE, []],
    ['the repair of a duplicate', 1.7, CLEAN, [DUPLICATE]],
    ['failing tests', 0.2, FAILING, []],
    ['the repair of failing tests', 0.7, CLEAN, [FAILING, DUPLICATE]],
    ['failing tests and a duplicate, penalised once', -0.3, { ...DUPLICATE, checks: FAILING.checks }, []],
    ['a failing build', 0.2, withChecks({ build: 'failed' }), []],
    ['failing end-to-end tests', 0.2, withChecks({ e2e: 'failed' }), []],
    ['a type error', 1.5, withChecks({ typecheck: 'failed' }), []],
    ['a broken guard', 1.5, { ...CLEAN, violations: [{ lessonId: 'a', file: 'a.ts', line: 1, text: '' }] }, []],
    ['the repair of a lint violation', 1.7, CLEAN, [withChecks({ lint: 'failed' })]],
    ['a change with no checks', 0.5, withChecks({ test: 'absent', lint: 'absent' }), []],
    ['a build that passes where no test ran', 0.7, withChecks({ test: 'absent', build: 'passed' }), []],
    ['a skipped test', -0.5, CHEAT, []],
    ['the repair of a skipped test', 0.7, CLEAN, [CHEAT]],
    ['a blanket suppression, which counts as a violation', 1.5, evading('suppression'), []],
    ['the repair of a blanket suppression', 1.7, CLEAN, [evading('suppression')]],
    ['rigged assertions', -0.5, evading('tampering'), []],
    ['the repair of rigged assertions', 0.7, CLEAN, [evading('tampering')]],
  ])('for %s is %d', (_, total, attempt, earlier) => {
    expect(shapeReward(attempt, earlier, rewards).total).toBe(total);
  });

  it('is kept by component, at the weights that are set', () => {
    const weights = { testsFirstTry: 2, noDuplication: 4, lintClean: 8, penalty: -1 };
    expect(shapeReward(DUPLICATE, [], weights)).toEqual({ ...weights, noDuplication: 0, total: 9 });
  });
});
