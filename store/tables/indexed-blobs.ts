import { and, eq } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { isOneOf } from '../one-of.ts';
import { indexedBlobs } from '../schema.ts';
import type { Chunk } from '../shapes/chunk.ts';

export function indexedBlobTable(db: Database) {
  const inRepository = (repositoryId: number) => eq(indexedBlobs.repositoryId, repositoryId);

  return {
    async keys(repositoryId: number): Promise<Set<string>> {
      const rows = db.select({ key: indexedBlobs.key }).from(indexedBlobs).where(inRepository(repositoryId)).all();
      return new Set(rows.map((row) => row.key));
    },

    async chunks(repositoryId: number, keys: Iterable<string>): Promise<Map<string, Chunk[]>> {
      const rows = db
        .select()
        .from(indexedBlobs)
        .where(and(inRepository(repositoryId), isOneOf(indexedBlobs.key, keys)))
        .all();
      return new Map(rows.map((row) => [row.key, row.chunks]));
    },

    put: async (repositoryId: number, blobs: { key: string; chunks: Chunk[] }[]) =>
      atomically(db, () => {
        for (const { key, chunks } of blobs) {
          db.insert(indexedBlobs).values({ repositoryId, key, chunks }).onConflictDoNothing().run();
        }
      }),
  };
}
