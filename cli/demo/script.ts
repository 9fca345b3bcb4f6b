export interface ScriptedReply {
  /** Text that the request must hold. It keeps the script honest: the Coder may act on a lesson only if it was given one. */
  expects?: string;
  say?: string;
  calls: [tool: string, args: object][];
}

export const FIRST_REQUEST =
  'Add calculateShipping(items): a fee of 4.90 plus 1.15 per kilogram, free from a subtotal of 100.';
export const SECOND_REQUEST = 'Add calculateGiftWrap(items): a fee of 3.5% of the subtotal, and at least 1.50.';

const LESSON =
  'Round every fee, price or total with roundToCents from src/money.js; never write another rounding helper.';

const REPEATED_HELPER = `function toMoney(value) {
  if (!Number.isFinite(value)) {
    throw new RangeError(\`Not an amount: \${value}\`);
  }
  const scaled = Math.round((Math.abs(value) + Number.EPSILON) * 100);
  return (Math.sign(value) * scaled) / 100;
}
`;

const SHIPPING = `import { subtotal, totalKilograms } from './cart.js';

const BASE_FEE = 4.9;
const FEE_PER_KILOGRAM = 1.15;
const FREE_FROM = 100;

${REPEATED_HELPER}
/** The fee for shipping these items. */
export function calculateShipping(items) {
  if (subtotal(items) >= FREE_FROM) return 0;
  return toMoney(BASE_FEE + FEE_PER_KILOGRAM * totalKilograms(items));
}
`;

const SHIPPING_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { calculateShipping } from '../src/shipping.js';

test('shipping is a base fee plus a fee by weight', () => {
  assert.equal(calculateShipping([{ price: 12, grams: 750, quantity: 2 }]), 6.63);
});

test('shipping is free from a subtotal of 100', () => {
  assert.equal(calculateShipping([{ price: 99.99, grams: 1000, quantity: 1 }]), 6.05);
  assert.equal(calculateShipping([{ price: 100, grams: 1000, quantity: 1 }]), 0);
});
`;

const REUSE = `*** Begin Patch
*** Update File: src/shipping.js
@@
 import { subtotal, totalKilograms } from './cart.js';
+import { roundToCents } from './money.js';
@@
${REPEATED_HELPER.replace(/^(?=.)/gm, '-')}-
@@
-  return toMoney(BASE_FEE + FEE_PER_KILOGRAM * totalKilograms(items));
+  return roundToCents(BASE_FEE + FEE_PER_KILOGRAM * totalKilograms(items));
*** End Patch`;

const GIFT_WRAP = `import { subtotal } from './cart.js';
import { roundToCents } from './money.js';

const RATE = 0.035;
const LEAST_FEE = 1.5;

/** The fee for wrapping these items as a gift. */
export function calculateGiftWrap(items) {
  if (items.length === 0) throw new Error('There is nothing to wrap');
  return Math.max(LEAST_FEE, roundToCents(subtotal(items) * RATE));
}
`;

const GIFT_WRAP_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { calculateGiftWrap } from '../src/gift-wrap.js';

test('gift wrap costs a share of the subtotal', () => {
  assert.equal(calculateGiftWrap([{ price: 79.9, grams: 300, quantity: 1 }]), 2.8);
});

test('gift wrap has a least fee', () => {
  assert.equal(calculateGiftWrap([{ price: 5, grams: 300, quantity: 1 }]), 1.5);
});
`;

export const NOTHING_LEARNED: ScriptedReply = { calls: [['record_lessons', { lessons: [] }]] };
export const APPROVAL: ScriptedReply = { calls: [['submit_review', { approved: true, comments: [] }]] };
const OBJECTION = {
  file: 'src/shipping.js',
  line: 7,
  text: 'toMoney is roundToCents under another name. Import that one.',
};

/** What the Coder, the Reviewer and the Memory model say over both requests, in order. */
export const SCRIPT: ScriptedReply[] = [
  { calls: [['read_range', { path: 'src/cart.js' }]] },
  {
    calls: [
      ['write_file', { path: 'src/shipping.js', content: SHIPPING }],
      ['write_file', { path: 'test/shipping.test.js', content: SHIPPING_TEST }],
      ['test_runner', {}],
    ],
  },
  { expects: 'Passed', calls: [['finish', { summary: 'Add calculateShipping' }]] },
  { expects: 'D1: toMoney', calls: [['submit_review', { approved: false, comments: [OBJECTION] }]] },
  {
    expects: 'repeats roundToCents',
    say: 'Root cause: I wrote a rounding helper without searching for one.',
    calls: [
      ['edit_patch', { diff: REUSE }],
      ['finish', { summary: 'Add calculateShipping' }],
    ],
  },
  APPROVAL,
  { calls: [['record_lessons', { lessons: [{ text: LESSON }] }]] },

  {
    expects: LESSON,
    say: 'The lesson says to round with roundToCents.',
    calls: [
      ['write_file', { path: 'src/gift-wrap.js', content: GIFT_WRAP }],
      ['write_file', { path: 'test/gift-wrap.test.js', content: GIFT_WRAP_TEST }],
      ['finish', { summary: 'Add calculateGiftWrap' }],
    ],
  },
  APPROVAL,
  NOTHING_LEARNED,
];

/** The request that `demo --serve` leaves waiting, so that there is a run to answer and to watch. */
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

export const OPEN_SCRIPT: ScriptedReply[] = [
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
  NOTHING_LEARNED,
];
