import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deliver } from '../src/index.ts';
import { EVENT, fakeClock, RETRY, receiver, SHOP } from './support.ts';

async function waitsAfter(...answers: Parameters<typeof receiver>) {
  const clock = fakeClock();
  await deliver(EVENT, SHOP, { transport: receiver(...answers).transport, clock, secret: 's', retry: RETRY });
  return clock.sleeps;
}

const busy = (value: string, name = 'Retry-After') => ({ status: 429, headers: { [name]: value } });

test('Retry-After sets the wait, whatever the case of its name', async () => {
  assert.deepEqual(await waitsAfter(busy('7'), busy('1', 'RETRY-after')), [7000, 1000]);
});

test('Retry-After holds for one wait only', async () => {
  assert.deepEqual(await waitsAfter(busy('7'), new Error('unreachable')), [7000, 2000]);
});

test('Retry-After may be zero, and is capped', async () => {
  const waits = await waitsAfter(busy('0'), busy('3600'));
  assert.deepEqual(
    waits.filter((ms) => ms !== 0),
    [60_000],
  );
});

test('a Retry-After that is no whole number of seconds is ignored', async () => {
  for (const value of ['Fri, 01 Mar 2024 10:00:00 GMT', '-5', '2.5', '']) {
    assert.deepEqual(await waitsAfter(busy(value)), [1000], `Retry-After: ${value}`);
  }
});

test('Retry-After adds no attempts', async () => {
  assert.deepEqual(await waitsAfter({ ...busy('7'), status: 400 }), []);
  assert.equal((await waitsAfter(busy('7'), busy('7'), busy('7'))).length, 2);
});
