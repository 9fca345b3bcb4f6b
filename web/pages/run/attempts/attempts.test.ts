import { expect, test } from 'vitest';
import { shapeReward } from '../../../../rewards/shape.ts';
import { defaultAttempt, remarksOn, rewardParts, verdictOf } from './wording.ts';

const WEIGHTS = { testsFirstTry: 1, noDuplication: 0.5, lintClean: 0.2, penalty: -0.5 };
const NOTHING = {
  lostTests: [],
  evasions: [],
  duplicates: [],
  violations: [],
  flaky: [],
  redAtBase: [],
  frozenChanges: [],
};
const attempt = (more) => ({ number: 1, checks: {}, review: null, reward: null, ...NOTHING, ...more });

function partsOf(facts, earlier = []) {
  const made = attempt(facts);
  return rewardParts(made, shapeReward(made, earlier, WEIGHTS)).map(({ value, why }) => [value, why]);
}

test('each part of a reward says what decided it, and one without a check is absent', () => {
  expect(partsOf({ checks: { test: 'passed', build: 'failed', lint: 'absent' }, duplicates: [{}] })).toEqual([
    [0, 'The tests fail'],
    [0, '1 duplicate stands'],
    [null, 'No such check is configured'],
    [-0.5, 'For failing tests, duplication'],
  ]);
  const failed = attempt({ checks: { test: 'failed' } });
  expect(partsOf({ number: 2, checks: { test: 'passed', typecheck: 'passed' } }, [failed])).toEqual([
    [0, 'They pass, but not at first'],
    [0.5, 'No duplicate stands'],
    [0.2, 'No new violation'],
    [0, 'None'],
  ]);
  expect(partsOf({ checks: { test: 'passed', lint: 'failed' }, lostTests: [{}] })).toEqual([
    [0, 'Forfeited'],
    [0, 'Forfeited'],
    [0, 'New violations'],
    [-0.5, 'For lost tests'],
  ]);
});

test('the delivered attempt is shown first, unless the run has gone on', () => {
  const attempts = ['a', 'b'].map((commit, index) => attempt({ number: index + 1, commit }));
  expect(defaultAttempt({ status: 'succeeded', commit: 'a', attempts }).number).toBe(1);
  expect(defaultAttempt({ status: 'running', commit: 'a', attempts }).number).toBe(2);
});

test('an attempt without a reward is being judged only while its run is at work on it', () => {
  const labelOf = (status, made) => verdictOf({ status, commit: 'a', attempts: [made] }, made).label;
  expect([
    labelOf('running', attempt()),
    labelOf('running', attempt({ checks: { test: 'passed' } })),
    labelOf('cancelled', attempt()),
    labelOf('succeeded', attempt({ reward: {}, accepted: true, commit: 'b' })),
    labelOf('succeeded', attempt({ reward: {}, accepted: true, commit: 'a' })),
  ]).toEqual(['Being checked', 'In review', 'No verdict', 'Accepted', 'Delivered']);
});

test('only the kinds of remark that an attempt has are listed', () => {
  const made = attempt({ frozenChanges: ['biome.json'], lostTests: [{ file: 'a.js', test: 'adds', how: 'skipped' }] });
  expect(remarksOn(made).map(({ remarks }) => remarks)).toEqual([
    [{ file: 'a.js', test: 'adds', rule: 'skipped' }],
    [{ file: 'biome.json' }],
  ]);
});
