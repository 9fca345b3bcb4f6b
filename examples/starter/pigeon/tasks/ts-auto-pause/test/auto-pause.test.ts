import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadConfig } from '../src/index.ts';
import { dispatcherWith, EVENT, receiver, SHOP } from './support.ts';

function pausingAfterTwo(...answers: number[]) {
  const server = receiver(...answers);
  const dispatcher = dispatcherWith(server, { PIGEON_PAUSE_AFTER: '2' });
  dispatcher.subscriptions.add(SHOP);
  const paused: string[] = [];
  dispatcher.events.on('paused', (id) => paused.push(id));
  async function publish(times: number) {
    for (let i = 0; i < times; i++) await dispatcher.publish(EVENT);
  }
  return { dispatcher, subscriptions: dispatcher.subscriptions, requests: server.requests, paused, publish };
}

test('pauseAfter is a setting', () => {
  assert.deepEqual([loadConfig({}).pauseAfter, loadConfig({ PIGEON_PAUSE_AFTER: '9' }).pauseAfter], [5, 9]);
  assert.throws(() => loadConfig({ PIGEON_PAUSE_AFTER: '0' }), /PIGEON_PAUSE_AFTER/);
});

test('failures in a row pause a subscription, which is then left out', async () => {
  const { dispatcher, subscriptions, requests, paused, publish } = pausingAfterTwo(404, 404);
  await publish(2);
  assert.deepEqual(await dispatcher.publish(EVENT), []);
  assert.deepEqual([subscriptions.isPaused('shop'), paused], [true, ['shop']]);
  assert.deepEqual([requests.length, dispatcher.log.page(10).items.length], [2, 2]);
});

test('attempts count as one delivery, and a success starts the count again', async () => {
  const { subscriptions, publish } = pausingAfterTwo(500, 500, 500, 200, 404);
  await publish(3);
  assert.equal(subscriptions.isPaused('shop'), false);
});

test('each subscription has a count of its own', async () => {
  const { subscriptions, publish } = pausingAfterTwo(404, 404);
  subscriptions.add({ ...SHOP, id: 'other' });
  await publish(1);
  assert.deepEqual([subscriptions.isPaused('shop'), subscriptions.isPaused('other')], [false, false]);
});

test('deliveries that were under way neither repeat nor end a pause', async () => {
  const { dispatcher, subscriptions, paused } = pausingAfterTwo(404, 404, 404, 200);
  await Promise.all([1, 2, 3, 4].map(() => dispatcher.publish(EVENT)));
  assert.deepEqual([subscriptions.isPaused('shop'), paused], [true, ['shop']]);
});

test('a resumed subscription starts afresh', async () => {
  const { subscriptions, paused, publish } = pausingAfterTwo(404, 404, 404, 404);
  await publish(2);
  subscriptions.resume('shop');
  await publish(1);
  assert.equal(subscriptions.isPaused('shop'), false);
  await publish(1);
  assert.deepEqual(paused, ['shop', 'shop']);
});

test('an unknown subscription cannot be asked about or resumed', () => {
  const { subscriptions } = pausingAfterTwo();
  assert.throws(() => subscriptions.isPaused('nobody'), /No subscription nobody/);
  assert.throws(() => subscriptions.resume('nobody'), /No subscription nobody/);
});
