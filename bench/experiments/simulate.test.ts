import { expect, test } from 'vitest';
import { simulate, TYPICAL } from './simulate.ts';

const endings = (challenger, trials) =>
  Array.from({ length: trials }, (_, trial) =>
    simulate({ seed: 11, arms: { control: TYPICAL, challenger }, days: 30, runsADay: 10 }, trial),
  );

test('with daily peeking, identical arms name a winner in at most 5% of 1,000 trials, unlike an ordinary test', () => {
  const all = endings(TYPICAL, 1000);
  expect(all.filter(({ winner }) => winner).length).toBeLessThanOrEqual(50);
  expect(all.filter(({ naive }) => naive.success).length).toBeGreaterThan(100);
});

test('a much worse arm is found within a month', () => {
  const winners = endings({ ...TYPICAL, success: 0.2 }, 50).map(({ winner }) => winner);
  expect(new Set(winners)).toEqual(new Set(['control']));
});
