import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as report from '../src/report.ts';
import { aDelivery } from './support.ts';

test('the report has a line for each topic, the busiest first', () => {
  const deliveries = [
    aDelivery({ topic: 'user.created', tookMs: 250 }),
    aDelivery({ topic: 'order.paid', tookMs: 10_000, ok: false }),
    aDelivery({ topic: 'cart.emptied', tookMs: 125_000, ok: false }),
    aDelivery({ topic: 'order.paid', tookMs: 200 }),
    aDelivery({ topic: 'order.paid', tookMs: 1500 }),
  ];
  assert.deepEqual(report.topicReport(deliveries), [
    'order.paid: 3 deliveries, 1 failed, median 1.5s',
    'cart.emptied: 1 delivery, 1 failed, median 2m 5s',
    'user.created: 1 delivery, 0 failed, median 250ms',
  ]);
});

test('the median of an even number lies between the middle two', () => {
  const deliveries = [100, 900, 200, 400].map((tookMs) => aDelivery({ tookMs }));
  assert.deepEqual(report.topicReport(deliveries), ['order.paid: 4 deliveries, 0 failed, median 300ms']);
});

test('no deliveries make no lines', () => {
  assert.deepEqual(report.topicReport([]), []);
});
