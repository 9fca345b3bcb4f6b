import assert from 'node:assert/strict';
import { test } from 'node:test';
import { groupBy, median } from '../src/lib/collections.ts';
import { formatDuration, parseDuration } from '../src/lib/duration.ts';
import { mapPool } from '../src/lib/pool.ts';
import { plural, truncate } from '../src/lib/text.ts';

test('durations are read and written', () => {
  assert.deepEqual(['250ms', '30s', '2h'].map(parseDuration), [250, 30_000, 7_200_000]);
  assert.throws(() => parseDuration('soon'), /Not a duration/);
  assert.deepEqual([250, 1500, 125_000].map(formatDuration), ['250ms', '1.5s', '2m 5s']);
});

test('only long text is cut', () => {
  assert.equal(truncate('short', 10), 'short');
  assert.match(truncate('a rather long text', 10), /^a rather.*…$/);
});

test('nouns agree with their counts', () => {
  assert.deepEqual([plural(1, 'day'), plural(2, 'day'), plural(0, 'retry')], ['1 day', '2 days', '0 retries']);
});

test('items are grouped, and have a median', () => {
  assert.deepEqual(groupBy([1, 2, 3], (n) => n % 2).get(1), [1, 3]);
  assert.deepEqual([median([10, 2, 9]), median([1, 4]), median([])], [9, 2.5, 0]);
});

test('a pool works on every item', async () => {
  assert.deepEqual(await mapPool([1, 2, 3], 2, async (n) => n * 2), [2, 4, 6]);
});
