// The run that `demo --serve` leaves waiting, so that there is one to answer and to watch.
import { APPROVAL } from './script.ts';
import type { ScriptedReply } from './scripted-model.ts';

export const OPEN_REQUEST = 'Add bulkDiscount(items): a discount on large orders.';

const QUESTION = 'Is 5% from a subtotal of 200 right? (I am a script, and take any answer as yes.)';

const DISCOUNT = `import { subtotal } from './cart.js';
import { roundToCents } from './money.js';

const RATE = 0.05;
const LARGE_FROM = 200;

/** What a large order gets off. */
export function bulkDiscount(items) {
  const amount = subtotal(items);
  return amount > LARGE_FROM ? roundToCents(amount * RATE) : 0;
}
`;

const DISCOUNT_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bulkDiscount } from '../src/bulk-discount.js';

test('the discount starts at a subtotal of 200', () => {
  assert.equal(bulkDiscount([{ price: 199.99, grams: 300, quantity: 1 }]), 0);
  assert.equal(bulkDiscount([{ price: 200, grams: 300, quantity: 1 }]), 10);
});
`;

export const ENCORE: ScriptedReply[] = [
  { expects: OPEN_REQUEST, calls: [['grep', { query: 'discount' }]] },
  { say: 'Neither the request nor the code gives a rate.', calls: [['ask_user', { question: QUESTION }]] },
  {
    expects: QUESTION,
    calls: [
      ['write_file', { path: 'src/bulk-discount.js', content: DISCOUNT }],
      ['write_file', { path: 'test/bulk-discount.test.js', content: DISCOUNT_TEST }],
      ['finish', { summary: 'Add bulkDiscount' }],
    ],
  },
  {
    expects: 'the discount starts at a subtotal of 200',
    say: 'Root cause: the comparison leaves out a subtotal of exactly 200.',
    calls: [
      ['str_replace', { path: 'src/bulk-discount.js', old: 'amount > LARGE_FROM', new: 'amount >= LARGE_FROM' }],
      ['finish', { summary: 'Add bulkDiscount' }],
    ],
  },
  APPROVAL,
  { calls: [['record_lessons', { lessons: [] }]] },
];
