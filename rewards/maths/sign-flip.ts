import { generator } from './draw.ts';

/** How often, at most, two arms that are alike get a winner. */
export const LEVEL = 0.05;
/** With fewer pairs, not even a clean sweep is rare enough. */
export const FEWEST_PAIRS = Math.ceil(Math.log2(2 / LEVEL));

/** Up to this many pairs every way to flip them is tried; beyond, as many ways are drawn. */
const EXACT_PAIRS = 13;
const PRECISION = 1e9;

interface SignFlip {
  /** Two-sided. */
  p: number;
  /** The shifts that the test does not reject, so it leaves out 0 just when p ≤ LEVEL. Null when it rejects none. */
  interval: { low: number; high: number } | null;
}

/**
 * The permutation test of paired differences: if the arms are alike, each difference was as likely to have the other
 * sign. Flipping a subset raises the sum just when the subset's mean is negative, so the means of the subsets give
 * both the test and its interval.
 */
export function signFlipTest(differences: number[]): SignFlip {
  const flips = 2 ** Math.min(differences.length, EXACT_PAIRS);
  const means = subsetMeans(differences, flips).sort();
  const ties = flips - means.length;
  const atMostZero = means.findLastIndex((mean) => mean <= 0) + 1;
  const belowZero = means.findLastIndex((mean) => mean < 0) + 1;
  const asExtreme = Math.min(atMostZero, means.length - belowZero);
  const rank = Math.floor((flips * LEVEL) / 2) - ties;
  const [low, high] = [means[rank], means[means.length - 1 - rank]];
  return {
    p: Math.min(1, (2 * (ties + asExtreme)) / flips),
    interval: low === undefined || high === undefined ? null : { low, high },
  };
}

/** Of the subsets that are not empty. The empty one stands for what was observed, and is always among the flips. */
function subsetMeans(values: number[], flips: number): Float64Array {
  const random = generator(0, 'sign-flip');
  const isExact = values.length <= EXACT_PAIRS;
  const means: number[] = [];
  for (let flip = 1; flip < flips; flip++) {
    let sum = 0;
    let size = 0;
    let bits = flip;
    for (let i = 0; i < values.length; i++, bits >>>= 1) {
      if (!isExact && i % 32 === 0) bits = random() * 2 ** 32;
      sum += (bits & 1) * (values[i] ?? 0);
      size += bits & 1;
    }
    // Thirds that cancel must come to 0 exactly.
    if (size > 0) means.push(Math.round((sum / size) * PRECISION) / PRECISION + 0);
  }
  return Float64Array.from(means);
}

/** The normal quantiles of a two-sided LEVEL, and of 80% power. */
const [Z_LEVEL, Z_POWER] = [1.96, 0.84];

/** About how many pairs show a mean difference four times in five. The last term makes up for an exact test's steps. */
export function pairsToShow({ mean, meanSquare }: { mean: number; meanSquare: number }): number {
  const spread = Z_LEVEL * Math.sqrt(meanSquare) + Z_POWER * Math.sqrt(Math.max(0, meanSquare - mean ** 2));
  return Math.max(FEWEST_PAIRS, Math.ceil((spread / mean) ** 2 + 1 / Math.abs(mean)));
}
