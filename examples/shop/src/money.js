/** Rounds an amount to whole cents, halves away from zero. */
export function roundToCents(amount) {
  if (!Number.isFinite(amount)) {
    throw new RangeError(`Not an amount of money: ${amount}`);
  }
  const cents = Math.round((Math.abs(amount) + Number.EPSILON) * 100);
  return (Math.sign(amount) * cents) / 100;
}

/** An amount as customers read it, such as €1,234.50. */
export function formatPrice(amount) {
  return new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' }).format(roundToCents(amount));
}
