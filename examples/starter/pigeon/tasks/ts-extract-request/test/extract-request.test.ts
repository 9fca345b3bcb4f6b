import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as pigeon from '../src/index.ts';
import { EVENT, fakeClock, RETRY, receiver, SHOP } from './support.ts';

const BODY = '{"id":"e1","topic":"order.paid","data":{"total":5}}';

function expected(topic: string, body: string, timestamp: number, attempt?: string) {
  const headers = {
    'content-type': 'application/json',
    'x-pigeon-topic': topic,
    'x-pigeon-timestamp': String(timestamp),
    'x-pigeon-signature': pigeon.sign('s', timestamp, body),
    ...(attempt && { 'x-pigeon-attempt': attempt }),
  };
  return { url: SHOP.url, headers, body };
}

test('buildRequest builds a signed request, with or without an attempt', () => {
  const options = { secret: 's', timestamp: 42 };
  assert.deepEqual(pigeon.buildRequest(EVENT, SHOP, options), expected('order.paid', BODY, 42));
  assert.deepEqual(pigeon.buildRequest(EVENT, SHOP, { ...options, attempt: 2 }), expected('order.paid', BODY, 42, '2'));
});

test('deliver and ping leave the headers to buildRequest', () => {
  for (const file of ['deliver.ts', 'ping.ts']) {
    const source = readFileSync(new URL(`../src/${file}`, import.meta.url), 'utf8');
    assert.ok(source.includes('buildRequest(') && !/['"]x-pigeon-/.test(source), `${file} builds its own request`);
  }
});

test('receivers get what they got before', async () => {
  const { transport, requests } = receiver(503);
  const options = { transport, clock: fakeClock(), secret: 's', retry: RETRY };
  await pigeon.deliver({ internal: 'not for receivers', ...EVENT }, SHOP, options);
  await pigeon.ping(SHOP, options);
  assert.deepEqual(requests, [
    expected('order.paid', BODY, 0, '1'),
    expected('order.paid', BODY, 1000, '2'),
    expected('pigeon.ping', '{"id":"ping-1000","topic":"pigeon.ping","data":null}', 1000),
  ]);
});
