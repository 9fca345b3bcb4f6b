import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subtotal, totalKilograms } from '../src/cart.js';

const items = [
  { price: 12, grams: 250, quantity: 2 },
  { price: 30, grams: 1500, quantity: 1 },
];

test('the subtotal counts each item by its quantity', () => {
  assert.equal(subtotal(items), 54);
});

test('the weight is in kilograms', () => {
  assert.equal(totalKilograms(items), 2);
});
