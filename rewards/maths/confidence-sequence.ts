interface Sequence {
  /** The chance that the interval ever misses the truth, however often it is read. */
  alpha: number;
  /** The spread of effects that is expected before any data. The interval is tightest for effects of about this size. */
  priorVariance: number;
}

/**
 * How far the truth may lie from an estimate with this variance: as far as a normal-mixture sequential test has no
 * ground to reject. An ordinary interval, read every night, would in time find an effect where there is none.
 */
export function sequentialMargin(variance: number, { alpha, priorVariance }: Sequence): number {
  if (variance === 0) return 0;
  const widening = (variance + priorVariance) / priorVariance;
  return Math.sqrt(variance * widening * Math.log((variance + priorVariance) / (variance * alpha ** 2)));
}
