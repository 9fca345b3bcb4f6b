import { and, eq } from 'drizzle-orm';
import type { Database } from '../database.ts';
import { baselines } from '../schema.ts';
import type { CheckResult } from '../shapes/check.ts';

export function baselineTable(db: Database) {
  return {
    get: async (repositoryId: number, key: string): Promise<CheckResult[] | undefined> =>
      db
        .select()
        .from(baselines)
        .where(and(eq(baselines.repositoryId, repositoryId), eq(baselines.key, key)))
        .get()?.results,

    async put(repositoryId: number, key: string, results: CheckResult[]) {
      db.insert(baselines).values({ repositoryId, key, results }).onConflictDoNothing().run();
    },
  };
}
