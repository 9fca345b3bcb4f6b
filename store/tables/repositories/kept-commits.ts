import { and, asc, desc, eq, gt, sql } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { newId } from '../../ids.ts';
import { checkouts, keptCommits, keptPacks, scoredCommits } from '../../schema.ts';

export type KeptCommit = typeof keptCommits.$inferSelect;
export type NewKeptCommit = Pick<KeptCommit, 'commit' | 'parent' | 'ref'>;

export interface CheckoutKey {
  repositoryId: number;
  checkoutId: number;
}

const PART_BYTES = 16_000_000;

export type KeptCommitTable = ReturnType<typeof keptCommitTable>;

export function keptCommitTable(db: Database) {
  const last = db
    .select()
    .from(keptCommits)
    .where(eq(keptCommits.repositoryId, sql.placeholder('repositoryId')))
    .orderBy(desc(keptCommits.seq))
    .limit(1)
    .prepare();
  const newest = (repositoryId: number) => last.get({ repositoryId });

  return {
    newest: async (repositoryId: number): Promise<KeptCommit | undefined> => newest(repositoryId),

    /** Oldest first. */
    after: async (repositoryId: number, seq: number): Promise<KeptCommit[]> =>
      db
        .select()
        .from(keptCommits)
        .where(and(eq(keptCommits.repositoryId, repositoryId), gt(keptCommits.seq, seq)))
        .orderBy(asc(keptCommits.seq))
        .all(),

    /** The checkout that they come from stays up to date, if it was. */
    add: async ({ repositoryId, checkoutId }: CheckoutKey, commits: NewKeptCommit[], bytes: Buffer): Promise<void> =>
      atomically(db, () => {
        const wasCurrent = and(eq(checkouts.id, checkoutId), eq(checkouts.lastKept, newest(repositoryId)?.seq ?? 0));
        const pack = newId();
        for (let start = 0; start < bytes.length; start += PART_BYTES) {
          db.insert(keptPacks)
            .values({ pack, part: bytes.subarray(start, start + PART_BYTES) })
            .run();
        }
        const rows = commits.map((commit) => ({ ...commit, repositoryId, pack }));
        const lastKept = Number(db.insert(keptCommits).values(rows).run().lastInsertRowid);
        db.update(checkouts).set({ lastKept }).where(wasCurrent).run();
      }),

    async pack(name: string): Promise<Buffer> {
      const rows = db.select().from(keptPacks).where(eq(keptPacks.pack, name)).orderBy(asc(keptPacks.seq)).all();
      return Buffer.concat(rows.map(({ part }) => part));
    },

    /** People's commits that have a score, which no ref of Burnish's names. */
    scored: async (repositoryId: number): Promise<string[]> =>
      db
        .select({ commit: scoredCommits.commit })
        .from(scoredCommits)
        .where(eq(scoredCommits.repositoryId, repositoryId))
        .all()
        .map(({ commit }) => commit),
  };
}
