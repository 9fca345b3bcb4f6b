import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatPrice, roundToCents } from '../src/money.js';

test('half a cent rounds away from zero', () => {
  assert.equal(roundToCents(1.005), 1.01);
  assert.equal(roundToCents(-1.005), -1.01);
});

test('a price shows its currency and its cents', () => {
  assert.equal(formatPrice(1234.5), '€1,234.50');
});
