import { expect, test } from 'vitest';
import { trainingAmong } from './split.ts';

/** Newest first: H is held out, T is trained on, and ? is new. */
function sidesAfter(written, testShare) {
  const tasks = [...written].map((side, i) => ({ id: `${i}`, split: side === 'T' ? 'train' : 'test' }));
  const fresh = new Set(tasks.filter((_, i) => written[i] === '?').map(({ id }) => id));
  const released = trainingAmong(tasks, fresh, testShare);
  return tasks.map(({ id, split }) => (split === 'train' || released.includes(id) ? 'T' : 'H')).join('');
}

test.each([
  ['a first mining', '??????', 0.5, 'HHHTTT'],
  ['a smaller share', '?????', 0.2, 'HTTTT'],
  ['new commits', '???HT', 0.5, 'HHHHT'],
  ['a higher limit', 'HT????', 0.5, 'HTTTTT'],
  ['a mining that was killed', 'HH????', 0.5, 'HHHTTT'],
  ['sides that an earlier version mixed', '?TH?TH?', 0.5, 'HTHHTHT'],
  ['no share', '??H', 0, 'TTH'],
])('the newest tasks are held out, and stored ones keep their side, after %s', (_, before, share, after) => {
  expect(sidesAfter(before, share)).toBe(after);
});
