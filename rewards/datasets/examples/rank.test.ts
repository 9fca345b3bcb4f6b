import { expect, test } from 'vitest';
import { marginOf } from './pairs.ts';
import { compare, standingReward } from './rank.ts';

test('the fix after a repair outranks a proven, tidy attempt that solves nothing', () => {
  const attempt = { candidate: 2, accepted: true, checks: { test: 'passed' } };
  const comment = { ...attempt, solved: false, proven: true, reward: { total: 1.5 } };
  const fix = { ...attempt, solved: true, proven: false, reward: { total: 0.5 } };
  const run = { candidate: 1, attempts: [comment, fix] };

  expect([standingReward(run, comment), standingReward(run, fix)]).toEqual([-0.5, 1]);
  expect(compare(run, fix, comment)).toBeGreaterThan(0);
  expect(marginOf(run, { chosen: fix, rejected: comment })).toBe(1.5);
});
