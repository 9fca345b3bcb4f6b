// Tells which groups a tenant holds, without listing them. Other machines add and remove groups, and the server may be
// wiped, so what this machine has seen stored holds only for an epoch: a random word in a marker point. Every removal
// deletes the marker too, and so does a wipe. A fall in the count gives away whoever deletes points and leaves it.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { ReceiptTable } from '../../../store/tables/caches/receipts.ts';
import type { Collection } from './collection.ts';

export const MARKER = { key: 'burnish:epoch', position: -1 };

const Marker = z.object({ payload: z.object({ epoch: z.string() }) });

export interface Stock {
  epoch: string;
  /** Groups that stay stored for as long as the epoch lasts. */
  known: ReadonlySet<string>;
}

interface Options {
  receipts: ReceiptTable;
  space: string;
  dimensions: number;
}

export function stockKeeper(collection: Collection, { receipts, space, dimensions }: Options) {
  const { place } = collection;
  const blank = (epoch: string) => ({ epoch, lastId: 0, mostCounted: 0, known: new Set<string>() });
  let latest = blank('');

  async function beginEpoch(): Promise<string> {
    const epoch = randomUUID();
    await collection.upsert([{ vector: new Float32Array(dimensions), payload: { ...MARKER, space, epoch } }]);
    return epoch;
  }

  async function currentEpoch(): Promise<string> {
    const selection = { position: MARKER.position };
    const found = await collection.scroll(Marker, selection, { limit: 1, with_payload: ['epoch'] }).next();
    return found.done ? beginEpoch() : found.value.payload.epoch;
  }

  async function receiptsOf(epoch: string) {
    if (latest.epoch !== epoch) latest = blank(epoch);
    const read = latest;
    for (const { id, count, keys } of await receipts.after(read.lastId, { place, epoch })) {
      read.lastId = Math.max(read.lastId, id);
      read.mostCounted = Math.max(read.mostCounted, count);
      for (const key of keys) read.known.add(key);
    }
    return read;
  }

  async function takeIn(epoch: string): Promise<Stock & { count: number }> {
    // Read before counting: a later count, by another process, would look like a fall.
    const { mostCounted, known } = await receiptsOf(epoch);
    const count = await collection.count();
    if (count < mostCounted) return takeIn(await beginEpoch());
    if (count > mostCounted) await receipts.add({ place, epoch, count, keys: [] });
    return { epoch, count, known };
  }

  const take = async () => takeIn(await currentEpoch());

  return {
    take,

    /** It may be out of date, which `confirm` will tell. */
    last: async (): Promise<Stock> => (latest.epoch ? latest : take()),

    /** Whether nothing was removed since `stock` was taken. If so, the groups `found` since then become known. */
    async confirm(stock: Stock, found: string[] = []): Promise<boolean> {
      const { epoch, count } = await take();
      if (epoch !== stock.epoch) return false;
      if (found.length > 0) await receipts.add({ place, epoch, count, keys: found });
      await receiptsOf(epoch);
      return true;
    },
  };
}
