import { expect, test } from 'vitest';
import { allowance } from './rate-limit.ts';

test("a minute's allowance may be used at once, comes back evenly, and is never saved up", () => {
  const { take } = allowance(3);
  expect([0, 0, 0, 0].map(take)).toEqual([0, 0, 0, 20]);
  expect([19_500, 20_001, 20_001].map(take)).toEqual([1, 0, 20]);
  expect(Array(4).fill(3_600_000).map(take)).toEqual([0, 0, 0, 20]);
});
