import { and, eq, sql } from 'drizzle-orm';
import type { Database } from '../../database.ts';
import { savedFiles } from '../../schema.ts';

export type SavedFiles = Pick<typeof savedFiles.$inferSelect, 'tree' | 'pack'>;
type Key = { runId: string; candidate: number };

export function savedFileTable(db: Database) {
  const { runId, candidate, tree, pack } = savedFiles;
  const given = sql.placeholder;
  const save = db
    .insert(savedFiles)
    .values({ runId: given('runId'), candidate: given('candidate'), tree: given('tree'), pack: given('pack') })
    .onConflictDoUpdate({ target: [runId, candidate], set: { tree: sql`excluded.tree`, pack: sql`excluded.pack` } })
    .prepare();
  const is = (key: Key) => and(eq(runId, key.runId), eq(candidate, key.candidate));

  return {
    save: async ({ runId, candidate }: Key, files: SavedFiles) => void save.run({ runId, candidate, ...files }),
    of: async (key: Key): Promise<SavedFiles | null> =>
      db.select({ tree, pack }).from(savedFiles).where(is(key)).get() ?? null,
  };
}
