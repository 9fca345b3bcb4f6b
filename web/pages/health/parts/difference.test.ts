import { expect, test } from 'vitest';
import { betterSide, describeGap, reachOf, UNITS } from './difference.ts';

const gap = (low, difference, high, better = null) => ({ difference, interval: { low, high }, better });

test('no side is better while the interval holds zero, or there is none', () => {
  expect(betterSide(gap(0.01, 0.2, 0.4, 'b'))).toBe('b');
  expect(betterSide(gap(-9, -5, -1, 'b'))).toBe('b');
  expect(betterSide(gap(0, 0.2, 0.4, 'b'))).toBeNull();
  expect(betterSide(gap(-0.1, 0.8, 1))).toBeNull();
  expect(betterSide({ difference: 1, interval: null, better: 'a' })).toBeNull();
});

test('a difference keeps its sign, in its unit, even where it rounds to nothing', () => {
  expect(describeGap(gap(0.0001, 0.25, 0.5), UNITS.share)).toEqual({
    estimate: '+25.0 points',
    range: '+0.0 to +50.0',
  });
  expect(describeGap(gap(-0.3, -0.05, 0), UNITS.usd)).toEqual({ estimate: '−$0.050', range: '−$0.30 to $0.00' });
  expect(describeGap({ difference: -1234.5, interval: null }, UNITS.tokens)).toEqual({
    estimate: '−1,235',
    range: 'too few for an interval',
  });
});

test('shares have one scale, and any other holds its interval and zero', () => {
  expect(reachOf({ low: 0.1, high: 0.2 }, UNITS.share)).toBe(1);
  expect(reachOf({ low: -30, high: -10 }, UNITS.time)).toBe(30);
  expect(reachOf({ low: 0, high: 0 }, UNITS.number)).toBe(1);
});
