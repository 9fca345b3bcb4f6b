// The demo's second half: a person corrects the gift wrap once, and a guard stops the same slip in another request.
import { APPROVAL, NOTHING_LEARNED, type ScriptedReply } from './script.ts';

export const CORRECTION =
  'Refuse an empty cart with a RangeError. We never throw a plain Error: the checkout shows it as a crash.';

export const LATER_REQUEST = 'Add splitBill(items, people): what each of several people pays.';

const LESSON = 'Never throw a plain Error, which the checkout shows as a crash. Refuse bad input with a RangeError.';
const GUARD = { language: 'javascript', rule: { pattern: 'throw new Error($$$)' } };

const SPLIT_BILL = `import { subtotal } from './cart.js';
import { roundToCents } from './money.js';

/** What each of so many people pays. */
export function splitBill(items, people) {
  if (!Number.isInteger(people) || people < 1) throw new Error('Somebody has to pay');
  return roundToCents(subtotal(items) / people);
}
`;

const SPLIT_BILL_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitBill } from '../src/split-bill.js';

test('a bill is split evenly, among at least one person', () => {
  const items = [{ price: 12.5, grams: 300, quantity: 3 }];
  assert.equal(splitBill(items, 2), 18.75);
  assert.throws(() => splitBill(items, 0), /has to pay/);
});
`;

const mend = (path: string, summary: string): ScriptedReply['calls'] => [
  ['str_replace', { path, old: 'new Error(', new: 'new RangeError(' }],
  ['finish', { summary }],
];

export const CORRECTION_SCRIPT: ScriptedReply[] = [
  { expects: CORRECTION, calls: mend('src/gift-wrap.js', 'Refuse an empty cart with a RangeError') },
  APPROVAL,
  {
    expects: CORRECTION,
    calls: [['record_lessons', { lessons: [{ text: LESSON, paths: ['src/**'], guard: GUARD }] }]],
  },

  // The Coder has the lesson and slips all the same, as models do.
  {
    expects: LESSON,
    calls: [
      ['write_file', { path: 'src/split-bill.js', content: SPLIT_BILL }],
      ['write_file', { path: 'test/split-bill.test.js', content: SPLIT_BILL_TEST }],
      ['finish', { summary: 'Add splitBill' }],
    ],
  },
  // The Reviewer misses it too, so that it is the guard alone that rejects the attempt.
  APPROVAL,
  {
    expects: 'src/split-bill.js:6',
    say: 'Root cause: I overlooked the correction about plain Errors.',
    calls: mend('src/split-bill.js', 'Add splitBill'),
  },
  APPROVAL,
  NOTHING_LEARNED,

  // The night asks how the person took the first gift wrap.
  { expects: CORRECTION, calls: [['record_satisfaction', { score: 0.5, quote: 'We never throw a plain Error' }]] },
];
