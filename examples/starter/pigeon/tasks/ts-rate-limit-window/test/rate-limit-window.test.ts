import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RateLimiter } from '../src/index.ts';
import { fakeClock } from './support.ts';

function allowedAmong(times: number[], limit: number) {
  const clock = fakeClock();
  const limiter = new RateLimiter(limit, 1000, clock);
  return times.filter((time) => {
    clock.time = time;
    return limiter.allow('client');
  });
}

test('a request leaves the window after exactly its length', () => {
  assert.deepEqual(allowedAmong([0, 1000, 2000, 2999], 1), [0, 1000, 2000]);
});

test('refused requests do not use up the limit', () => {
  assert.deepEqual(allowedAmong([0, 400, 800, 1200, 1600, 2000, 2400], 1), [0, 1200, 2400]);
});

test('the window slides', () => {
  assert.deepEqual(allowedAmong([0, 900, 1100, 1200], 2), [0, 900, 1100]);
});
