import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DeliveryLog, loadConfig, summary } from '../src/index.ts';
import { aDelivery, dispatcherWith, EVENT, receiver, SHOP } from './support.ts';

test('an event goes to those who subscribe to its topic', async () => {
  const dispatcher = dispatcherWith(receiver());
  dispatcher.subscriptions.add(SHOP);
  dispatcher.subscriptions.add({ id: 'crm', url: 'https://crm.example/hook', topics: ['user.*'] });
  const heard: string[] = [];
  dispatcher.events.on('delivered', ({ subscriptionId }) => heard.push(subscriptionId));
  await dispatcher.publish(EVENT);
  assert.deepEqual(heard, ['shop']);
  assert.equal(summary(dispatcher.log.page(10).items), '1 delivery in 1 attempt, 0 failed');
});

test('the log is read in pages, latest first', () => {
  const log = new DeliveryLog();
  for (const startedAt of [10, 30, 20]) log.add(aDelivery({ startedAt }));
  const first = log.page(2);
  const second = log.page(2, first.cursor);
  const starts = [...first.items, ...second.items].map(({ startedAt }) => startedAt);
  assert.deepEqual([starts, second.cursor], [[30, 20, 10], undefined]);
});

test('settings come from the environment', () => {
  assert.deepEqual(loadConfig({ PIGEON_RETRY_MAX: '5m' }).retry, { attempts: 3, baseMs: 1000, maxMs: 300_000 });
  assert.throws(() => loadConfig({ PIGEON_ATTEMPTS: '0' }), /PIGEON_ATTEMPTS/);
});
