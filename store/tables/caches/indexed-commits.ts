import { and, eq, not, sql } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import { type IndexedCommit, indexedCommits } from '../../schema.ts';

export type { IndexedCommit };

export function indexedCommitTable(db: Database) {
  const { hash, facts } = indexedCommits;
  const inRepository = (repositoryId: number) => eq(indexedCommits.repositoryId, repositoryId);

  return {
    async get(repositoryId: number, hashes: string[]): Promise<Map<string, IndexedCommit>> {
      // One value crosses into JavaScript several times faster than a row for each commit.
      const found = db
        .select({ rows: sql<string | null>`group_concat('["' || ${hash} || '",' || ${facts} || ']')` })
        .from(indexedCommits)
        .where(and(inRepository(repositoryId), isOneOf(hash, hashes)))
        .get();
      return new Map(JSON.parse(`[${found?.rows ?? ''}]`));
    },

    put: async (repositoryId: number, commits: Map<string, IndexedCommit>) =>
      atomically(db, () => {
        const row = { repositoryId, hash: sql.placeholder('hash'), facts: sql.placeholder('facts') };
        const insert = db.insert(indexedCommits).values(row).onConflictDoNothing().prepare();
        for (const [hash, facts] of commits) insert.run({ hash, facts });
      }),

    /** Forgets all but `kept`, and tells how many that was. */
    clear: async (repositoryId: number, kept: string[] = []): Promise<number> =>
      db
        .delete(indexedCommits)
        .where(and(inRepository(repositoryId), not(isOneOf(hash, kept))))
        .run().changes,
  };
}
