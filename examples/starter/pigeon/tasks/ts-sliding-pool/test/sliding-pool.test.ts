import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mapPool } from '../src/lib/pool.ts';
import { settle } from './support.ts';

/** A pool whose items end when they are told to. */
async function startPool(items: string[], limit: number) {
  const started = new Map<string, (error?: Error) => void>();
  const work = (item: string) =>
    new Promise((resolve, reject) => {
      started.set(item, (error) => (error ? reject(error) : resolve(item.toUpperCase())));
    });
  const pool = {
    outcome: undefined as unknown,
    started: () => [...started.keys()].join(''),
    async end(item: string, error?: Error) {
      started.get(item)?.(error);
      await settle();
    },
  };
  const record = (outcome: unknown) => {
    pool.outcome = outcome;
  };
  mapPool(items, limit, work).then(record, record);
  await settle();
  return pool;
}

test('an item starts as soon as there is room, and the results keep their order', async () => {
  const pool = await startPool(['a', 'b', 'c', 'd'], 2);
  assert.equal(pool.started(), 'ab');
  await pool.end('b');
  assert.equal(pool.started(), 'abc');
  for (const item of ['c', 'd', 'a']) await pool.end(item);
  assert.deepEqual(pool.outcome, ['A', 'B', 'C', 'D']);
});

test('a failure starts no more items, and is reported when the running ones have ended', async () => {
  const pool = await startPool(['a', 'b', 'c', 'd', 'e'], 3);
  const first = new Error('first');
  await pool.end('c', first);
  await pool.end('b');
  assert.equal(pool.outcome, undefined);
  await pool.end('a', new Error('second'));
  assert.equal(pool.outcome, first);
  assert.equal(pool.started(), 'abc');
});

test('a pool with no items ends at once', async () => {
  assert.deepEqual((await startPool([], 2)).outcome, []);
});
