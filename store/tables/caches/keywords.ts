// The full-text table `chunk_keywords`, in plain SQL because Drizzle has no words for FTS5.

import type { Keywords } from '../../../shapes/code/chunk.ts';
import type { Database } from '../../database.ts';

interface ChunkId {
  blobId: number;
  position: number;
}

/** Terms in a row, and the parts of a chunk where they may stand. */
export interface Phrase {
  terms: string[];
  parts: (keyof Keywords)[];
  /** Its last term may be the start of a longer one. */
  isPrefix?: boolean;
}

/** A row's id is its blob's id times this, plus the chunk's position. */
const CHUNKS_PER_BLOB = 2 ** 20;
const BLOB_ID = `rowid / ${CHUNKS_PER_BLOB}`;
/** BM25 weights for the columns name, summary, comment, body and calls. */
const RANK = 'bm25(chunk_keywords, 6, 2, 1, 1, 0)';

const rowIdOf = ({ blobId, position }: ChunkId) => blobId * CHUNKS_PER_BLOB + position;
const quoted = (term: string) => `"${term.replaceAll('"', '""')}"`;

export function keywordWriter(db: Database): (blobId: number, keywords: Keywords[]) => void {
  const insert = db.$client.prepare(
    'INSERT INTO chunk_keywords (rowid, name, summary, comment, body, calls) VALUES (?, ?, ?, ?, ?, ?)',
  );
  return (blobId, keywords) => {
    for (const [position, { name, summary, comment, body, calls }] of keywords.entries()) {
      insert.run(BigInt(rowIdOf({ blobId, position })), name, summary, comment, body, calls);
    }
  };
}

export function removeKeywords(db: Database, blobIds: number[]): void {
  const remove = db.$client.prepare('DELETE FROM chunk_keywords WHERE rowid >= ? AND rowid < ?');
  for (const blobId of blobIds) remove.run(BigInt(blobId * CHUNKS_PER_BLOB), BigInt((blobId + 1) * CHUNKS_PER_BLOB));
}

export function keywordTable({ $client: client }: Database) {
  return {
    /** The chunks of `blobIds` that best match any of `terms`, or of the longer terms that start with one of `prefixes`. */
    async matching(search: {
      terms: string[];
      prefixes: string[];
      blobIds: number[];
      limit: number;
    }): Promise<(ChunkId & { score: number })[]> {
      const phrases = [...search.terms.map(quoted), ...search.prefixes.map((prefix) => `${quoted(prefix)}*`)];
      if (phrases.length === 0) return [];
      const query = client.prepare<unknown[], ChunkId & { score: number }>(
        `SELECT ${BLOB_ID} AS blobId, rowid % ${CHUNKS_PER_BLOB} AS position, -${RANK} AS score
         FROM chunk_keywords
         WHERE chunk_keywords MATCH ? AND ${BLOB_ID} IN (SELECT value FROM json_each(?))
         ORDER BY score DESC LIMIT ?`,
      );
      return query.all(
        `{name summary comment body}: (${phrases.join(' OR ')})`,
        JSON.stringify(search.blobIds),
        search.limit,
      );
    },

    /** Visits every chunk that holds a phrase, in any repository and commit. There may be a million. */
    async eachHolding({ terms, parts, isPrefix }: Phrase, visit: (blobId: number, position: number) => void) {
      const found = client
        .prepare<[string], string>('SELECT json_group_array(rowid) FROM chunk_keywords WHERE chunk_keywords MATCH ?')
        .pluck()
        .get(`{${parts.join(' ')}}: ${quoted(terms.join(' '))}${isPrefix ? '*' : ''}`);
      const rowIds: number[] = JSON.parse(found ?? '[]');
      for (const rowId of rowIds) visit(Math.floor(rowId / CHUNKS_PER_BLOB), rowId % CHUNKS_PER_BLOB);
    },

    async of(chunks: ChunkId[]): Promise<(Keywords | undefined)[]> {
      const query = client.prepare<[bigint], Keywords>(
        'SELECT name, summary, comment, body, calls FROM chunk_keywords WHERE rowid = ?',
      );
      return chunks.map((chunk) => query.get(BigInt(rowIdOf(chunk))));
    },

    /** How many chunks hold each term, and how many there are, over all that was ever indexed. */
    async frequencies(terms: string[]): Promise<{ total: number; holding: Map<string, number> }> {
      const count = client.prepare<[string], number>('SELECT doc FROM chunk_vocabulary WHERE term = ?').pluck();
      const total = client.prepare<[], number>('SELECT total(chunk_count) FROM indexed_blobs').pluck().get() ?? 0;
      return { total, holding: new Map([...new Set(terms)].map((term) => [term, count.get(term) ?? 0])) };
    },

    /** The ids of the blobs, in any repository and commit, that call something of this name. */
    calling: async (name: string): Promise<number[]> =>
      client
        .prepare<[string], number>(`SELECT DISTINCT ${BLOB_ID} FROM chunk_keywords WHERE chunk_keywords MATCH ?`)
        .pluck()
        .all(`calls: ${quoted(name)}`),
  };
}
