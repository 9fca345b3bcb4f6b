import { z } from 'zod';
import type { ReceiptTable } from '../../../store/tables/caches/receipts.ts';
import type { VectorStore } from '../vector-store.ts';
import { type Collection, openCollection } from './collection.ts';
import { type Connection, connect, type QdrantOptions } from './connection.ts';
import { mayHoldSpace } from './names.ts';
import { qdrantSpace } from './space.ts';

/** Vectors in a Qdrant server: a collection for each space, which all repositories share as tenants. */
export function qdrantVectors(options: QdrantOptions & { tenant: string; receipts: ReceiptTable }): VectorStore {
  const { tenant, receipts } = options;
  const connection = connect(options);

  return {
    space: ({ id, dimensions }) => qdrantSpace(connection, { tenant, id, dimensions, receipts }),

    async clear(prefix) {
      for (const name of await collectionNames(connection)) {
        if (!mayHoldSpace(name, prefix)) continue;
        const collection = openCollection(connection, { name, tenant });
        await collection.addMissingIndexes();
        if (!(await spaceIdOf(collection))?.startsWith(prefix)) continue;
        await collection.delete({});
      }
    },
  };
}

/** A line about the server, if it answers and accepts the key. */
export async function checkQdrant(options: QdrantOptions): Promise<string> {
  const connection = connect(options);
  const { version } = await connection.ask(z.object({ version: z.string() }), (client) => client.versionInfo());
  // Qdrant tells its version to anyone, so only this request tries the key.
  await collectionNames(connection);
  return `Qdrant ${version} at ${connection.address}`;
}

async function collectionNames({ ask }: Connection): Promise<string[]> {
  const Listing = z.object({ collections: z.array(z.object({ name: z.string() })) });
  const { collections } = await ask(Listing, (client) => client.getCollections());
  return collections.map((collection) => collection.name);
}

/** Undefined where the tenant has no points. */
async function spaceIdOf(collection: Collection): Promise<string | undefined> {
  const Point = z.object({ payload: z.object({ space: z.string() }) });
  const first = await collection.scroll(Point, {}, { limit: 1, with_payload: ['space'] }).next();
  return first.done ? undefined : first.value.payload.space;
}
