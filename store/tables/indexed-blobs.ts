import { and, between, eq, type SQL, sql } from 'drizzle-orm';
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

/** Stands in a retired entry's key, before the time of its retirement. */
const RETIRED = '~';

export function indexedBlobTable(db: Database) {
  const { id, key, exclusion, hasErrors, functionCount, chunkCount, chunks, imports } = indexedBlobs;
  const inRepository = (repositoryId: number) => eq(indexedBlobs.repositoryId, repositoryId);
  const named = (repositoryId: number, keys: Iterable<string>) => and(inRepository(repositoryId), isOneOf(key, keys));

  function evenIfRetired<T>(
    repositoryId: number,
    keys: Iterable<string>,
    select: (where: SQL | undefined) => { key: string; value: T }[],
  ): Map<string, T> {
    const wanted = [...keys];
    const found = new Map(select(named(repositoryId, wanted)).map((row) => [row.key, row.value]));
    for (const name of wanted.filter((name) => !found.has(name))) {
      const isRetired = between(key, name + RETIRED, name + RETIRED + RETIRED);
      const [row] = select(and(inRepository(repositoryId), isRetired));
      if (row) found.set(name, row.value);
    }
    return found;
  }

  const removeWhere = (where: SQL | undefined): number =>
    atomically(db, () => {
      const removed = db.delete(indexedBlobs).where(where).returning({ id }).all();
      removeKeywords(
        db,
        removed.map((blob) => blob.id),
      );
      return removed.length;
    });

  return {
    async summaries(repositoryId: number, keys: Iterable<string>): Promise<Map<string, BlobSummary>> {
      const rows = db
        .select({ id, key, exclusion, hasErrors, functionCount, chunkCount })
        .from(indexedBlobs)
        .where(named(repositoryId, keys))
        .all();
      return new Map(rows.map((row) => [row.key, row]));
    },

    chunks: async (repositoryId: number, keys: Iterable<string>): Promise<Map<string, Chunk[]>> =>
      evenIfRetired(repositoryId, keys, (where) =>
        db.select({ key, value: chunks }).from(indexedBlobs).where(where).all(),
      ),

    imports: async (repositoryId: number, keys: Iterable<string>): Promise<Map<string, string[]>> =>
      evenIfRetired(repositoryId, keys, (where) =>
        db.select({ key, value: imports }).from(indexedBlobs).where(where).all(),
      ),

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

    /** The keys in use, and those retired before `time`. */
    async census(repositoryId: number, time: Date): Promise<{ live: string[]; expired: string[] }> {
      const rows = db.select({ key }).from(indexedBlobs).where(inRepository(repositoryId)).all();
      const keys = rows.map((row) => row.key);
      return {
        live: keys.filter((name) => !name.includes(RETIRED)),
        expired: keys.filter((name) => Number(name.split(RETIRED)[1]) < time.getTime()),
      };
    },

    /** Hides entries from new views. A review that has them in its view already can still read them. */
    retire: async (repositoryId: number, keys: string[], time: Date): Promise<number> =>
      db
        .update(indexedBlobs)
        .set({ key: sql`${key} || ${RETIRED + time.getTime()}` })
        .where(named(repositoryId, keys))
        .run().changes,

    remove: async (repositoryId: number, keys: string[]): Promise<number> => removeWhere(named(repositoryId, keys)),

    clear: async (repositoryId: number) => void removeWhere(inRepository(repositoryId)),
  };
}
