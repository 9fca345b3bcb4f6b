import { and, eq } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { isOneOf } from '../one-of.ts';
import { indexedBlobs } from '../schema.ts';
import type { Chunk, ContentExclusion, Keywords } from '../shapes/chunk.ts';

export interface IndexedBlob {
  exclusion: ContentExclusion | null;
  /** Functions first, then passages. */
  chunks: Chunk[];
  /** One for each chunk. */
  keywords: Keywords[];
  /** The words of its import statements. */
  imports: string[];
}

export type BlobSummary = Pick<typeof indexedBlobs.$inferSelect, 'id' | 'exclusion' | 'functionCount' | 'chunkCount'>;

export interface KeywordMatch {
  blobId: number;
  position: number;
  score: number;
}

/** A row of `chunk_keywords` has the id of its blob in the high bits, and the chunk's position in these. */
const POSITION_BITS = 20;
/** BM25 weights for the columns name, comment, body and calls. */
const RANK = 'bm25(chunk_keywords, 6, 3, 1, 0)';

export function indexedBlobTable(db: Database) {
  const { id, key, exclusion, functionCount, chunkCount, chunks, imports } = indexedBlobs;
  const named = (repositoryId: number, keys: Iterable<string>) =>
    and(eq(indexedBlobs.repositoryId, repositoryId), isOneOf(key, keys));
  const quoted = (term: string) => `"${term.replaceAll('"', '""')}"`;

  return {
    async summaries(repositoryId: number, keys: Iterable<string>): Promise<Map<string, BlobSummary>> {
      const rows = db
        .select({ id, key, exclusion, functionCount, chunkCount })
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
        const addKeywords = db.$client.prepare(
          `INSERT INTO chunk_keywords (rowid, name, comment, body, calls)
           VALUES ((@id << ${POSITION_BITS}) | @position, @name, @comment, @body, @calls)`,
        );
        for (const { key, exclusion, chunks, imports, keywords } of blobs) {
          const counts = { functionCount: chunks.filter((chunk) => chunk.fn).length, chunkCount: chunks.length };
          const row = { repositoryId, key, exclusion, chunks, imports, ...counts };
          const [added] = db.insert(indexedBlobs).values(row).onConflictDoNothing().returning({ id }).all();
          if (!added) continue;
          for (const [position, words] of keywords.entries()) addKeywords.run({ ...words, id: added.id, position });
        }
      }),

    /** The chunks of `blobIds` that best match any of `terms`, or of the longer terms that start with one of `prefixes`. */
    async matching(search: {
      terms: string[];
      prefixes: string[];
      blobIds: number[];
      limit: number;
    }): Promise<KeywordMatch[]> {
      const phrases = [...search.terms.map(quoted), ...search.prefixes.map((prefix) => `${quoted(prefix)}*`)];
      if (phrases.length === 0) return [];
      const query = db.$client.prepare<unknown[], KeywordMatch>(
        `SELECT rowid >> ${POSITION_BITS} AS blobId, rowid & ${2 ** POSITION_BITS - 1} AS position, -${RANK} AS score
         FROM chunk_keywords
         WHERE chunk_keywords MATCH ? AND rowid >> ${POSITION_BITS} IN (SELECT value FROM json_each(?))
         ORDER BY score DESC LIMIT ?`,
      );
      return query.all(`{name comment body}: (${phrases.join(' OR ')})`, JSON.stringify(search.blobIds), search.limit);
    },

    /** The ids of the blobs, in any repository and commit, that call something of this name. */
    calling: async (name: string): Promise<number[]> =>
      db.$client
        .prepare<[string], number>(
          `SELECT DISTINCT rowid >> ${POSITION_BITS} FROM chunk_keywords WHERE chunk_keywords MATCH ?`,
        )
        .pluck()
        .all(`calls: ${quoted(name)}`),

    clear: async (repositoryId: number) =>
      atomically(db, () => {
        const removeKeywords = db.$client.prepare(
          `DELETE FROM chunk_keywords WHERE rowid >= @id << ${POSITION_BITS} AND rowid < (@id + 1) << ${POSITION_BITS}`,
        );
        const removed = db
          .delete(indexedBlobs)
          .where(eq(indexedBlobs.repositoryId, repositoryId))
          .returning({ id })
          .all();
        for (const blob of removed) removeKeywords.run(blob);
      }),
  };
}
