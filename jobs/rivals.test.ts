import { expect, test } from 'vitest';
import { bestOf } from './rivals.ts';

const accepted = (total) => ({ accepted: true, reward: { total } });
const rejected = (total) => ({ accepted: false, reward: { total } });
const UNJUDGED = { accepted: false, reward: null };

test.each([
  ['accepted beats a higher reward', [[rejected(1.7)], [accepted(0.5)]], 2],
  ['reward beats fewer attempts', [[accepted(1.5)], [rejected(0.7), accepted(1.7)]], 2],
  ['fewer attempts beat being first', [[rejected(0.7), accepted(1.7)], [accepted(1.7)]], 2],
  ['a proven change beats being first', [[accepted(1.7)], [{ ...accepted(1.7), proven: true }]], 2],
  ['the first wins a tie', [[rejected(0.2)], [accepted(1.7)], [accepted(1.7)]], 2],
  ['the last attempt stands for a rejected candidate', [[rejected(0.7), rejected(-0.5)], [rejected(0.2)]], 2],
  ['any verdict beats none', [[UNJUDGED], [rejected(-0.5)], []], 2],
  ['work beats none', [[], [UNJUDGED], []], 2],
  ['the first wins when nobody has anything', [[], []], 1],
])('%s', (_, histories, winner) => {
  const rivals = histories.map((own, i) => ({ candidate: i + 1, work: own.length > 0 ? 'commit' : null }));
  const attempts = histories.flatMap((own, i) => own.map((attempt) => ({ ...attempt, candidate: i + 1 })));
  expect(bestOf(rivals, attempts).candidate).toBe(winner);
});
