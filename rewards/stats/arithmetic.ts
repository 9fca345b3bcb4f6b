import type { Spread } from '../../store/shapes/stats.ts';

/** Rounded, so that the order in which runs were added up never shows. Null, never 0, when there is nothing to divide by. */
export function ratio(part: number, whole: number): number | null {
  return whole > 0 ? Math.round((part / whole) * 1e8) / 1e8 : null;
}

export function sumOf<T>(items: T[], measure: (item: T) => number | boolean | null): number {
  return items.reduce((sum, item) => sum + Number(measure(item)), 0);
}

/** Of the values that are known. Percentiles are by nearest rank, so each is a value that occurred. */
export function spreadOf(values: (number | null)[]): Spread {
  const known = values.filter((value) => value !== null);
  const sorted = new Float64Array(known).sort();
  const percentile = (percent: number) => sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? null;
  return {
    count: known.length,
    mean: ratio(sumOf(known, Number), known.length),
    p50: percentile(50),
    p95: percentile(95),
  };
}

export function zeros<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}
