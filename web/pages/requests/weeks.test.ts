import { expect, test } from 'vitest';
import { compareWeeks } from './weeks.ts';

const day = (day, endedRuns, firstTryRate) => ({ day, firstTryRate, denominators: { endedRuns } });

test("a week's rate weighs each day by its runs, and a week without runs has none", () => {
  const days = [day('2026-03-07', 0, null), day('2026-03-08', 1, 1), day('2026-03-09', 3, 0)];
  expect(compareWeeks(days, '2026-03-08')).toEqual({
    before: { runs: 0, rate: null },
    latest: { runs: 4, rate: 0.25 },
  });
});
