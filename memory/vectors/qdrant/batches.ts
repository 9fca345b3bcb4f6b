/** An eighth of the 32 MB that Qdrant accepts by default. */
const BATCH_BYTES = 4 * 1024 * 1024;

/** An upper bound on the JSON of a vector, with room for what surrounds it. */
export function vectorBytes(dimensions: number): number {
  return dimensions * 25 + 1000;
}

/** How many items of that size go into one request or one answer. */
export function batchSize(itemBytes: number): number {
  return Math.max(1, Math.floor(BATCH_BYTES / itemBytes));
}
