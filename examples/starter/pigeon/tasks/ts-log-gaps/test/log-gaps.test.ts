import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Delivery, DeliveryLog } from '../src/index.ts';
import { aDelivery } from './support.ts';

const STARTS = [10, 20, 20, 30, 20, 20, 20, 10];

/** The deliveries that were there from the beginning, in the order of the export. */
function exported(size: number, meanwhile: number[]): Delivery[] {
  const log = new DeliveryLog();
  for (const [i, startedAt] of STARTS.entries()) log.add(aDelivery({ startedAt, subscriptionId: `s${i}` }));
  const rows: Delivery[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < 100; pages++) {
    const page = log.page(size, cursor);
    assert.ok(page.items.length <= size);
    rows.push(...page.items);
    cursor = page.cursor;
    if (cursor === undefined) return rows.filter(({ eventId }) => eventId !== 'new');
    if (pages >= 2) continue;
    for (const startedAt of meanwhile) log.add(aDelivery({ startedAt, eventId: 'new', subscriptionId: `n${pages}` }));
  }
  return assert.fail('the pages never end');
}

function assertWhole(rows: Delivery[]) {
  assert.deepEqual(
    rows.map(({ startedAt }) => startedAt),
    [30, 20, 20, 20, 20, 20, 10, 10],
  );
  assert.equal(new Set(rows.map(({ subscriptionId }) => subscriptionId)).size, STARTS.length);
}

test('deliveries that start together are all exported', () => {
  for (const size of [1, 2, 3, 8]) assertWhole(exported(size, []));
});

test('deliveries that arrive during an export displace none', () => {
  for (const size of [1, 2, 3]) assertWhole(exported(size, [40, 25, 20, 5]));
});
