import { expect, it } from 'vitest';
import { pairUp, shortlists } from './shortlists.ts';

const numbers = (count: number) => Array.from({ length: count }, (_, i) => i);

it('a few items are compared with every candidate, whatever their signs', () => {
  const lists = [...shortlists([1, 2], numbers(1000), { signsOf: () => [], most: 2 })];
  expect(lists.map(([, shortlist]) => shortlist.length)).toEqual([1000, 1000]);
});

it('a rare sign is not crowded out by a common one', () => {
  const lists = [...shortlists(numbers(1000), numbers(1000), { signsOf: (n) => ['all', n], most: 4 })];
  expect(lists.at(-1)).toEqual([999, [0, 1, 2, 999]]);
});

it.each([
  ['that no sign tells apart', () => ['all']],
  ['in blocks that share a sign', (n: number) => [Math.floor(n / 700)]],
])('thousands of items %s are all paired, with comparisons in proportion', (_, signsOf) => {
  let comparisons = 0;
  const scorerOf = () => () => Math.min(++comparisons, 1);
  const pairs = pairUp(numbers(3000), numbers(3000), { signsOf, scorerOf });
  expect(new Set(pairs.values()).size).toBe(3000);
  expect(comparisons).toBeLessThan(3000 * 150);
});
