import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isSuccess } from '../src/status.ts';

test('every status from 200 to 299 is a success', () => {
  for (const status of [200, 201, 202, 204, 250, 299]) assert.equal(isSuccess(status), true, `status ${status}`);
});

test('no other status is a success', () => {
  for (const status of [100, 199, 300, 304, 404, 500]) assert.equal(isSuccess(status), false, `status ${status}`);
});
