/** What the items cost before fees and discounts. */
export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

/** What the items weigh together. */
export function totalKilograms(items) {
  let grams = 0;
  for (const { grams: each, quantity } of items) grams += each * quantity;
  return grams / 1000;
}
