import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dispatcherWith, EVENT, receiver, SHOP } from './support.ts';

async function countsBeside(addAlarm: (events: ReturnType<typeof dispatcherWith>['events'], page: () => void) => void) {
  const dispatcher = dispatcherWith(receiver(404, 404));
  dispatcher.subscriptions.add(SHOP);
  const counts = { pages: 0, failures: 0 };
  addAlarm(dispatcher.events, () => counts.pages++);
  dispatcher.events.on('failed', () => counts.failures++);
  await dispatcher.publish(EVENT);
  await dispatcher.publish(EVENT);
  return counts;
}

test('a listener that listens once makes no other miss a failure', async () => {
  assert.deepEqual(await countsBeside((events, page) => events.once('failed', page)), { pages: 1, failures: 2 });
});

test('a listener that stops itself makes no other miss a failure', async () => {
  const counts = await countsBeside((events, page) => {
    const stop = events.on('failed', () => {
      stop();
      page();
    });
  });
  assert.deepEqual(counts, { pages: 1, failures: 2 });
});
