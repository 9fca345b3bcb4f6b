import { eq } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { repositories } from '../schema.ts';

export function repositoryTable(db: Database) {
  const find = (path: string) => db.select().from(repositories).where(eq(repositories.path, path)).get();

  return {
    /** The id of the repository checked out at `path`, registering it on first sight. A copy for evals has an `originId`. */
    async idOf(path: string, originId?: number): Promise<number> {
      const register = () => find(path) ?? db.insert(repositories).values({ path, originId }).returning().get();
      return (find(path) ?? atomically(db, register)).id;
    },
  };
}
