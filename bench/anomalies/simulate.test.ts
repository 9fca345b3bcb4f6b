import { expect, test } from 'vitest';
import { delaysOfRise, falseAlerts } from './simulate.ts';

test('in a short simulation, most rises are caught within 200 calls, and 200 bursts at a steady rate raise next to no alert', () => {
  const delays = delaysOfRise({ seed: 1 }, { history: 2000, trials: 50, within: 200 });
  expect(delays.filter(Number.isFinite).length).toBeGreaterThanOrEqual(40);
  expect(falseAlerts({ seed: 1, burst: 0.8 }, { rate: 0.02, calls: 50_000, life: 50_000 })).toBeLessThan(3);
});
