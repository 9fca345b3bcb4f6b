import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseDuration } from '../src/lib/duration.ts';

test('a duration may be in days', () => {
  assert.deepEqual(['1d', '2d', '30d'].map(parseDuration), [86_400_000, 172_800_000, 2_592_000_000]);
});

test('an unknown unit is still refused', () => {
  assert.throws(() => parseDuration('2w'), /Not a duration/);
});
