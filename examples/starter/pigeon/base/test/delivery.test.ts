import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deliver, isSignedWith, ping, RateLimiter, SecretCache } from '../src/index.ts';
import { EVENT, fakeClock, RETRY, receiver, SHOP } from './support.ts';

test('a delivery is retried after longer and longer waits', async () => {
  const { transport, requests } = receiver(503, new Error('unreachable'));
  const clock = fakeClock();
  const delivery = await deliver(EVENT, SHOP, { transport, clock, secret: 's', retry: RETRY });
  assert.deepEqual([delivery.ok, delivery.attempts, clock.sleeps], [true, 3, [1000, 2000]]);
  assert.ok(requests.every((request) => isSignedWith('s', request)));
});

test('a refusal is not retried', async () => {
  const delivery = await deliver(EVENT, SHOP, { ...receiver(404), clock: fakeClock(), secret: 's', retry: RETRY });
  assert.deepEqual([delivery.ok, delivery.attempts, delivery.error], [false, 1, 'HTTP 404']);
});

test('a ping tells whether the subscriber answers', async () => {
  const options = { ...receiver(200, 500), clock: fakeClock(), secret: 's' };
  assert.deepEqual([await ping(SHOP, options), await ping(SHOP, options)], [true, false]);
});

test('a secret is kept until it expires', async () => {
  const clock = fakeClock();
  const secrets = new SecretCache(async () => `loaded at ${clock.time}`, 1000, clock);
  await secrets.get('shop');
  clock.time = 999;
  assert.equal(await secrets.get('shop'), 'loaded at 0');
  clock.time = 1000;
  assert.equal(await secrets.get('shop'), 'loaded at 1000');
});

test('each key has a rate limit of its own', () => {
  const limiter = new RateLimiter(1, 1000, fakeClock());
  assert.deepEqual([limiter.allow('a'), limiter.allow('a'), limiter.allow('b')], [true, false, true]);
});
