/** Options for `fc.assert`. A run is the same everywhere; PROPERTY_SEED and PROPERTY_RUNS explore further. */
export function seeded(runs: number) {
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: Number(process.env.PROPERTY_RUNS ?? runs) };
}
