export function* batchesOf<T>(items: T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** A batch ends with the item that brings it to `bytes` or to `count`, so no item is too large for one. */
export function* batchesByBytes<T>(
  items: T[],
  bytesOf: (item: T) => number,
  { bytes, count = Number.POSITIVE_INFINITY }: { bytes: number; count?: number },
): Generator<T[]> {
  let batch: T[] = [];
  let filled = 0;
  for (const item of items) {
    batch.push(item);
    filled += bytesOf(item);
    if (filled < bytes && batch.length < count) continue;
    yield batch;
    batch = [];
    filled = 0;
  }
  if (batch.length > 0) yield batch;
}
