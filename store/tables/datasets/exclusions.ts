import { and, asc, eq, ne, sql } from 'drizzle-orm';
import type { Database } from '../../database.ts';
import { exclusions, runs } from '../../schema.ts';

export type Exclusion = typeof exclusions.$inferSelect;

export function exclusionTable(db: Database) {
  // Prepared once, since each run's briefing asks it of hundreds of runs.
  const anyOfRun = db
    .select({ pairId: exclusions.pairId })
    .from(exclusions)
    .where(eq(exclusions.runId, sql.placeholder('runId')))
    .prepare();

  return {
    /** Of a pair that is excluded already, only the reason changes. */
    async add(exclusion: Omit<Exclusion, 'createdAt'>): Promise<void> {
      db.insert(exclusions)
        .values(exclusion)
        .onConflictDoUpdate({ target: exclusions.pairId, set: { reason: exclusion.reason } })
        .run();
    },

    async remove(pairId: string): Promise<void> {
      db.delete(exclusions).where(eq(exclusions.pairId, pairId)).run();
    },

    hasAnyOf: async (runId: string): Promise<boolean> => anyOfRun.get({ runId }) !== undefined,

    /** The ids of the excluded pairs among the runs that `collect` made for a repository. */
    async ofCollectedRuns(repositoryId: number): Promise<string[]> {
      const rows = db
        .select({ pairId: exclusions.pairId })
        .from(exclusions)
        .innerJoin(runs, eq(runs.id, exclusions.runId))
        .where(and(eq(exclusions.repositoryId, repositoryId), ne(runs.repositoryId, repositoryId)))
        .orderBy(asc(exclusions.pairId))
        .all();
      return rows.map(({ pairId }) => pairId);
    },
  };
}
