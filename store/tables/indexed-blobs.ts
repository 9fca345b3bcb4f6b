import { and, eq } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { isOneOf } from '../one-of.ts';
import { indexedBlobs } from '../schema.ts';
import type { Chunk, ContentExclusion, Keywords } from '../shapes/chunk.ts';
import { keywordWriter, removeKeywords } from './keywords.ts';

export interface IndexedBlob {
  exclusion: ContentExclusion | null;
  /** A syntax error may have hidden some of its functions. */
  hasErrors: boolean;
  /** Functions first, then passages. */
  chunks: Chunk[];
  /** One for each chunk. */
  keywords: Keywords[];
  /** The words of its import statements. */
  imports: string[];
}

export type BlobSummary = Pick<
  typeof indexedBlobs.$inferSelect,
  'id' | 'exclusion' | 'hasErrors' | 'functionCount' | 'chunkCount'
>;

export function indexedBlobTable(db: Database) {
  const { id, key, exclusion, hasErrors, functionCount, chunkCount, chunks, imports } = indexedBlobs;
  const named = (repositoryId: number, keys: Iterable<string>) =>
    and(eq(indexedBlobs.repositoryId, repositoryId), isOneOf(key, keys));

  return {
    async summaries(repositoryId: number, keys: Iterable<string>): Promise<Map<string, BlobSummary>> {
      const rows = db
        .select({ id, key, exclusion, hasErrors, functionCount, chunkCount })
        .from(indexedBlobs)
        .where(named(repositoryId, keys))
        .all();
      return new Map(rows.map((row) => [row.key, row]));
    },

    async chunks(repositoryId: number, keys: Iterable<string>): Promise<Map<string, Chunk[]>> {
      const rows = db.select({ key, chunks }).from(indexedBlobs).where(named(repositoryId, keys)).all();
      return new Map(rows.map((row) => [row.key, row.chunks]));
    },

    async imports(repositoryId: number, keys: Iterable<string>): Promise<Map<string, string[]>> {
      const rows = db.select({ key, imports }).from(indexedBlobs).where(named(repositoryId, keys)).all();
      return new Map(rows.map((row) => [row.key, row.imports]));
    },

    put: async (repositoryId: number, blobs: (IndexedBlob & { key: string })[]) =>
      atomically(db, () => {
        const addKeywords = keywordWriter(db);
        for (const { key, exclusion, hasErrors, chunks, imports, keywords } of blobs) {
          const counts = { functionCount: chunks.filter((chunk) => chunk.fn).length, chunkCount: chunks.length };
          const row = { repositoryId, key, exclusion, hasErrors, chunks, imports, ...counts };
          const [added] = db.insert(indexedBlobs).values(row).onConflictDoNothing().returning({ id }).all();
          if (added) addKeywords(added.id, keywords);
        }
      }),

    clear: async (repositoryId: number) =>
      atomically(db, () => {
        const removed = db
          .delete(indexedBlobs)
          .where(eq(indexedBlobs.repositoryId, repositoryId))
          .returning({ id })
          .all();
        removeKeywords(
          db,
          removed.map((blob) => blob.id),
        );
      }),
  };
}
