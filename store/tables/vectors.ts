import { and, eq, sql } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { isOneOf } from '../one-of.ts';
import { vectors } from '../schema.ts';

/** The vectors of one thing, such as the functions of a blob, in order. */
export interface VectorGroup {
  key: string;
  vectors: Float32Array[];
}

export interface VectorScope {
  repositoryId: number;
  space: string;
}

export function vectorTable(db: Database) {
  const within = ({ repositoryId, space }: VectorScope) =>
    and(eq(vectors.repositoryId, repositoryId), eq(vectors.space, space));

  return {
    async keys(scope: VectorScope): Promise<Set<string>> {
      const rows = db.select({ key: vectors.key }).from(vectors).where(within(scope)).all();
      return new Set(rows.map((row) => row.key));
    },

    async get(scope: VectorScope, keys: Iterable<string>): Promise<VectorGroup[]> {
      const rows = db
        .select({ key: vectors.key, count: vectors.count, data: vectors.data })
        .from(vectors)
        .where(and(within(scope), isOneOf(vectors.key, keys)))
        .all();
      return rows.map(({ key, count, data }) => ({ key, vectors: unpack(data, count) }));
    },

    async clear(repositoryId: number, prefix: string) {
      db.delete(vectors)
        .where(and(eq(vectors.repositoryId, repositoryId), sql`instr(${vectors.space}, ${prefix}) = 1`))
        .run();
    },

    put: async (scope: VectorScope, groups: VectorGroup[]) =>
      atomically(db, () => {
        for (const group of groups) {
          const row = { ...scope, key: group.key, count: group.vectors.length, data: pack(group.vectors) };
          db.insert(vectors).values(row).onConflictDoNothing().run();
        }
      }),
  };
}

function pack(group: Float32Array[]): Buffer {
  return Buffer.concat(group.map((vector) => new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength)));
}

function unpack(data: Buffer, count: number): Float32Array[] {
  // A view of floats must start on a multiple of four bytes, which a Buffer from a pool need not.
  const bytes = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  const size = bytes.byteLength / count;
  return Array.from({ length: count }, (_, i) => new Float32Array(bytes.buffer, bytes.byteOffset + i * size, size / 4));
}
