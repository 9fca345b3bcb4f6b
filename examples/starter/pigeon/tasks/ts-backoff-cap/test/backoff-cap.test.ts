import assert from 'node:assert/strict';
import { test } from 'node:test';
import { backoffMs } from '../src/backoff.ts';

test('the waits double up to the maximum, and stay there', () => {
  const waits = [1, 2, 3, 4, 50].map((attempt) => backoffMs(attempt, { attempts: 50, baseMs: 100, maxMs: 500 }));
  assert.deepEqual(waits, [100, 200, 400, 500, 500]);
});

test('the maximum holds for the first wait too', () => {
  assert.equal(backoffMs(1, { attempts: 2, baseMs: 100, maxMs: 30 }), 30);
});
