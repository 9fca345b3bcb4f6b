import { and, eq, sql } from 'drizzle-orm';
import type { Database } from '../../database.ts';
import { savedFiles } from '../../schema.ts';

type Saved = Pick<typeof savedFiles.$inferSelect, 'tree' | 'pack'>;
type Key = { runId: string; candidate: number };

export function savedFileTable(db: Database) {
  const { runId, candidate, tree, pack } = savedFiles;
  const given = sql.placeholder;
  const save = db
    .insert(savedFiles)
    .values({ runId: given('runId'), candidate: given('candidate'), tree: given('tree'), pack: given('pack') })
    .onConflictDoUpdate({ target: [runId, candidate], set: { tree: sql`excluded.tree`, pack: sql`excluded.pack` } })
    .prepare();
  const isGiven = and(eq(runId, given('runId')), eq(candidate, given('candidate')));
  const forget = db.delete(savedFiles).where(isGiven).prepare();
  const anyOf = db
    .select({ tree })
    .from(savedFiles)
    .where(eq(runId, given('runId')))
    .prepare();
  const find = db.select({ tree, pack }).from(savedFiles).where(isGiven).prepare();

  return {
    save: async ({ runId, candidate }: Key, files: Saved) => void save.run({ runId, candidate, ...files }),
    hasAny: async (id: string): Promise<boolean> => anyOf.get({ runId: id }) !== undefined,
    forget: async (key: Key) => void forget.run({ runId: key.runId, candidate: key.candidate }),
    of: async ({ runId, candidate }: Key): Promise<Saved | undefined> => find.get({ runId, candidate }),
  };
}
