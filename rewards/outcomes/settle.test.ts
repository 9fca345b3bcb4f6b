import { expect, test } from 'vitest';
import { Outcome } from '../../shapes/outcome.ts';
import { settleReward } from './settle.ts';

const settled = (reward, outcome, isProven = false) =>
  settleReward(reward, Outcome.parse({ landed: true, keepRate: 1, ...outcome }), isProven);
const WORST = { keepRate: 0, satisfaction: 0, conduct: { thrashing: 99, refusedCommands: 9, tokens: 1e9 } };

test('a reward is settled once the change has landed, by how much of it stays', () => {
  expect(settled(1.7, { landed: false, verdict: true })).toBeNull();
  expect([1, 0.5, null].map((keepRate) => settled(1.7, { keepRate }))).toEqual([2.7, 1.35, 2.7]);
});

test('a proven change earns more, as far as it stays', () => {
  expect([1, 0.5, 0].map((keepRate) => settled(1.7, { keepRate }, true))).toEqual([3.2, 1.6, 0]);
  expect(settled(1.7, { reverted: true }, true)).toBe(-1);
});

test('a revert or a rejection is below the worst change that stands, whatever its hygiene', () => {
  expect(settled(-0.5, WORST)).toBe(-0.85);
  expect(settled(100, { reverted: true, verdict: true, satisfaction: 1 })).toBe(-1);
  expect(settled(100, { verdict: false, landed: false })).toBe(-1);
});
