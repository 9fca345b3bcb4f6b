import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyDiscount } from '../src/discounts.js';

test('a code works in any letter case', () => {
  assert.equal(applyDiscount(19.99, ' welcome '), 17.99);
});

test('an unknown code takes nothing off', () => {
  assert.equal(applyDiscount(20, 'NOPE'), 20);
});
