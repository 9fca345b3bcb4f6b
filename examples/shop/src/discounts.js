import { roundToCents } from './money.js';

const PERCENT_BY_CODE = new Map([
  ['WELCOME', 10],
  ['FRIENDS', 15],
]);

/** The amount after a discount code. An unknown code takes nothing off. */
export function applyDiscount(amount, code) {
  const percent = PERCENT_BY_CODE.get(code.trim().toUpperCase()) ?? 0;
  return roundToCents(amount * (1 - percent / 100));
}
