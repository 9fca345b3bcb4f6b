import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { batchesOf } from '../../../config/batches.ts';
import { Problem } from '../../../config/problem.ts';
import type { ReceiptTable } from '../../../store/tables/caches/receipts.ts';
import type { VectorGroup, VectorSpace } from '../vector-store.ts';
import { openCollection, type Selection } from './collection.ts';
import { batchSize, type Connection, vectorBytes } from './connection.ts';
import { collectionName } from './names.ts';
import { FEW_KEYS, nearestIn } from './nearest.ts';
import { MARKER, type Stock, stockKeeper } from './stock.ts';

/** A group's first point is never written before the others, so it stands for the whole group. */
const HEADS: Selection = { position: 0 };

const KEYS_PER_PAGE = 5000;

/** Before each try. A night's pruning is a burst of removals, which has to be waited out. */
const PAUSES_MS = [0, 0, 0, 250, 1000, 4000, 15_000, 40_000];

const Head = z.object({ payload: z.object({ key: z.string() }) });
const Point = z.object({
  payload: z.object({ key: z.string(), position: z.number(), count: z.number() }),
  vector: z.array(z.number()),
});

interface SpaceOptions {
  tenant: string;
  id: string;
  dimensions: number;
  receipts: ReceiptTable;
}

export function qdrantSpace(connection: Connection, { tenant, id, dimensions, receipts }: SpaceOptions): VectorSpace {
  const collection = openCollection(connection, { name: collectionName({ id, dimensions }), tenant });
  const keeper = stockKeeper(collection, { receipts, space: id, dimensions });
  const pointsPerBatch = batchSize(vectorBytes(dimensions));
  const trouble = (what: string) => new Problem('unavailable', `Qdrant at ${connection.address} ${what}`);

  /** Never remembered, because the server may be wiped at any time. */
  async function prepare(): Promise<void> {
    await collection.createIfMissing(dimensions);
    await collection.addMissingIndexes();
  }

  async function list(heads: Selection): Promise<string[]> {
    const keys: string[] = [];
    for await (const { payload } of collection.scroll(Head, heads, { limit: KEYS_PER_PAGE, with_payload: ['key'] })) {
      keys.push(payload.key);
    }
    return keys;
  }

  /** Those of `keys` that are not stored. The server is asked only about those that are not known to be. */
  async function absentOf(keys: string[], stock: Stock): Promise<string[]> {
    const unknown = keys.filter((key) => !stock.known.has(key));
    const found = new Set<string>();
    for (const batch of batchesOf(unknown, KEYS_PER_PAGE)) {
      for (const key of await list({ ...HEADS, keys: batch })) found.add(key);
    }
    if (found.size > 0) await keeper.confirm(stock, [...found]);
    return unknown.filter((key) => !found.has(key));
  }

  /** Repeats `work` until nothing was removed while it ran. It leaves the groups `written` stored. */
  async function undisturbed<T>(work: (stock: Stock) => Promise<T>, written?: string[]): Promise<T> {
    for (const pause of PAUSES_MS) {
      if (pause > 0) await sleep(pause);
      await prepare();
      const stock = await keeper.last();
      const result = await work(stock);
      if (await keeper.confirm(stock, written)) return result;
    }
    throw trouble('has had vectors removed for a minute on end. Try again when the pruning or rebuilding is over.');
  }

  /** A group is written in one request if it fits, and otherwise with its head last. */
  function batchesToWrite(groups: VectorGroup[]) {
    const pointsOf = ({ key, vectors }: VectorGroup) =>
      vectors.map((vector, position) => ({ vector, payload: { space: id, key, position, count: vectors.length } }));
    const batches: ReturnType<typeof pointsOf>[] = [];
    for (const group of groups) {
      const points = pointsOf(group).reverse();
      const last = batches.at(-1);
      if (last && last.length + points.length <= pointsPerBatch) last.push(...points);
      else batches.push(...batchesOf(points, pointsPerBatch));
    }
    return batches;
  }

  async function* groupsOf(keys: string[]): AsyncGenerator<[string, Float32Array[]]> {
    const page = { limit: pointsPerBatch, with_payload: ['key', 'position', 'count'], with_vector: true };
    const groups = new Map<string, { vectors: Float32Array[]; missing: number }>();
    for await (const { payload, vector } of collection.scroll(Point, { keys }, page)) {
      const group = groups.get(payload.key) ?? { vectors: [], missing: payload.count };
      groups.set(payload.key, group);
      group.vectors[payload.position] = Float32Array.from(vector);
      group.missing -= 1;
      if (group.missing === 0) yield [payload.key, group.vectors];
    }
  }

  return {
    isShared: true,

    async keys(among) {
      if (among?.length === 0) return new Set();
      await prepare();
      if (!among) return new Set(await list(HEADS));
      const stored = new Set(among);
      for (const key of await absentOf(among, await keeper.take())) stored.delete(key);
      return stored;
    },

    async put(groups) {
      if (groups.length === 0) return;
      const keys = groups.map(({ key }) => key);
      await undisturbed(async () => {
        for (const batch of batchesToWrite(groups)) await collection.upsert(batch);
      }, keys);
    },

    async remove(keys) {
      if (keys.length === 0) return;
      await prepare();
      for (const batch of batchesOf(keys, FEW_KEYS)) await collection.delete({ keys: [...batch, MARKER.key] });
    },

    async get(keys) {
      const wanted = [...new Set(keys)];
      const groups = new Map<string, Float32Array[]>();
      if (wanted.length === 0) return groups;

      await prepare();
      for (const batch of batchesOf(wanted, FEW_KEYS)) {
        for await (const [key, vectors] of groupsOf(batch)) groups.set(key, vectors);
      }
      return groups;
    },

    async nearest(queries, options) {
      const { among, limit } = options;
      if (queries.length === 0 || among.size === 0 || limit === 0) return queries.map(() => []);

      // A search for what has gone answers "nothing alike" without an error.
      return undisturbed(async (stock) => {
        if ((await absentOf([...among], stock)).length > 0) {
          throw trouble('lost vectors that were in use. Try again, which stores them anew.');
        }
        return nearestIn(collection, queries, options);
      });
    },
  };
}
