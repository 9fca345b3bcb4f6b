const Z_95 = 1.959964;

/** The 95% interval of a rate. Unlike the usual one, it is not empty at none or all. `successes` need not be whole. */
export function wilsonInterval(successes: number, count: number): { low: number; high: number } {
  const centre = (successes + Z_95 ** 2 / 2) / (count + Z_95 ** 2);
  const spread = (Z_95 * Math.sqrt((successes * (count - successes)) / count + Z_95 ** 2 / 4)) / (count + Z_95 ** 2);
  return { low: successes === 0 ? 0 : centre - spread, high: successes === count ? 1 : centre + spread };
}
