import { expect, test } from 'vitest';
import { shareOf, simulateLessons } from './simulate.ts';

const fatesOf = (effect) =>
  [0.35, 0.7].flatMap((baseRate) => simulateLessons({ seed: 7, baseRate, effect, holdout: 0.2, runs: 1000 }, 30));

test('curation retires harmful lessons, proves helpful ones and leaves the neutral on trial', () => {
  const [harmful, neutral, helpful] = [-0.2, 0, 0.2].map(fatesOf);
  expect(shareOf(harmful, 'retired')).toBeGreaterThanOrEqual(0.9);
  expect(shareOf(helpful, 'retired')).toBeLessThanOrEqual(0.05);
  expect(shareOf(helpful, 'proven')).toBeGreaterThanOrEqual(0.9);
  expect(shareOf(neutral, 'undecided')).toBeGreaterThanOrEqual(0.9);
});
