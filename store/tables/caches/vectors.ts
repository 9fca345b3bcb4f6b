import { and, eq, sql } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import { vectors } from '../../schema.ts';
import { type Packed, pack } from './packed-vectors.ts';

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

    get: async (scope: VectorScope, keys: Iterable<string>): Promise<(Packed & { key: string })[]> =>
      db
        .select({ key: vectors.key, count: vectors.count, dimensions: vectors.dimensions, data: vectors.data })
        .from(vectors)
        .where(and(within(scope), isOneOf(vectors.key, keys)))
        .all(),

    async remove(scope: VectorScope, keys: string[]) {
      db.delete(vectors)
        .where(and(within(scope), isOneOf(vectors.key, keys)))
        .run();
    },

    async clear(repositoryId: number, prefix: string) {
      db.delete(vectors)
        .where(and(eq(vectors.repositoryId, repositoryId), sql`instr(${vectors.space}, ${prefix}) = 1`))
        .run();
    },

    put: async (scope: VectorScope, groups: VectorGroup[]) =>
      atomically(db, () => {
        for (const group of groups) {
          const row = { ...scope, key: group.key, ...pack(group.vectors) };
          db.insert(vectors).values(row).onConflictDoNothing().run();
        }
      }),
  };
}
