import { and, asc, desc, eq, inArray, isNotNull, isNull, notExists, sql } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { newId } from '../../ids.ts';
import { checkouts, evals, repositories, runFacts, runs, scoredCommits } from '../../schema.ts';

export type RepositoryRow = typeof repositories.$inferSelect;
export type CheckoutRow = typeof checkouts.$inferSelect;
export type Sighting = Pick<CheckoutRow, 'path' | 'stamp' | 'configuredAt' | 'ties' | 'tip'>;

/** What has been found out about a checkout. */
export interface Placement {
  sighting: Sighting;
  /** Undefined for a repository that is new. */
  repositoryId?: number;
  /** The checkout that it is, or whose place it takes. */
  checkoutId?: number;
  /** The repository that was known by its path alone. */
  adopted?: number;
  /** The repository's other checkouts that are gone. */
  gone: CheckoutRow[];
  /** Repositories that were known only by a path, and have turned out to be this one. */
  twins: number[];
}

const BASES_TRIED = 50;

export type RepositoryTable = ReturnType<typeof repositoryTable>;

export function repositoryTable(db: Database) {
  // Prepared once, since opening a project asks them all, for every request and every claim.
  const [anId, aPath] = [sql.placeholder('id'), sql.placeholder('path')];
  const byId = db.select().from(repositories).where(eq(repositories.id, anId)).prepare();
  const copyByPath = db
    .select()
    .from(repositories)
    .where(and(eq(repositories.path, aPath), isNotNull(repositories.originId)))
    .prepare();
  const checkoutsByPath = db.select().from(checkouts).where(eq(checkouts.path, aPath)).prepare();
  const checkoutsById = db
    .select()
    .from(checkouts)
    .where(and(eq(checkouts.repositoryId, anId), eq(checkouts.retired, false)))
    .orderBy(asc(checkouts.id))
    .prepare();
  const seen = db.select({ id: checkouts.id }).from(checkouts).where(eq(checkouts.repositoryId, repositories.id));
  const unseen = db
    .select()
    .from(repositories)
    .where(and(isNull(repositories.originId), notExists(seen)))
    .orderBy(asc(repositories.id))
    .prepare();

  const rowOf = (id: number) => byId.get({ id });
  const atPath = (path: string) =>
    db.select().from(repositories).where(eq(repositories.path, path)).orderBy(desc(repositories.id)).get();

  function register(path: string, originId?: number): number {
    const isTaken = db.select().from(repositories).where(eq(repositories.name, path)).get();
    const name = isTaken ? `${path}-${newId()}` : path;
    return db.insert(repositories).values({ path, name, originId }).returning().get().id;
  }

  /** What named a checkout by its path names the one that has followed it. */
  function redirect(repositoryId: number, { from, to }: { from: string; to: string }): void {
    if (from === to) return;
    db.update(evals)
      .set({ source: to })
      .where(and(eq(evals.repositoryId, repositoryId), eq(evals.source, from)))
      .run();
    if (rowOf(repositoryId)?.path !== from) return;
    db.update(repositories).set({ path: to }).where(eq(repositories.id, repositoryId)).run();
    const own = db.select({ seq: runs.seq }).from(runs).where(eq(runs.repositoryId, repositoryId));
    db.delete(runFacts).where(inArray(runFacts.runSeq, own)).run();
  }

  /** Gives a repository that was known by its path a checkout there, which all its runs came from. */
  function adopt(repositoryId: number, sighting: Sighting): number {
    const { id } = db
      .insert(checkouts)
      .values({ ...sighting, repositoryId })
      .returning()
      .get();
    db.run(sql`update runs set checkout_id = ${id} where repository_id = ${repositoryId}`);
    return id;
  }

  return {
    /** The id of a repository that only its path tells from others, such as a copy for evals, which has an `originId`. */
    async idOf(path: string, originId?: number): Promise<number> {
      return atPath(path)?.id ?? atomically(db, () => atPath(path)?.id ?? register(path, originId));
    },

    row: (id: number): RepositoryRow | undefined => rowOf(id),

    copyAt: async (path: string): Promise<RepositoryRow | undefined> => copyByPath.get({ path }),

    checkoutsAt: async (path: string): Promise<CheckoutRow[]> => checkoutsByPath.all({ path }),

    /** Oldest first, less the retired ones. */
    checkoutsOf: async (id: number): Promise<CheckoutRow[]> => checkoutsById.all({ id }),

    allCheckouts: async (): Promise<CheckoutRow[]> => db.select().from(checkouts).orderBy(asc(checkouts.id)).all(),

    /** Users' repositories of which only a path is known, each with commits that it had, newest first. */
    async knownByPath(): Promise<(RepositoryRow & { commits: string[] })[]> {
      const commitsIn = (table: typeof runs | typeof scoredCommits, id: number) =>
        db
          .select({ commit: 'base' in table ? table.base : table.commit })
          .from(table)
          .where(eq(table.repositoryId, id))
          .orderBy(desc(table.seq))
          .limit(BASES_TRIED)
          .all()
          .map(({ commit }) => commit);
      return unseen
        .all()
        .map((row) => ({ ...row, commits: [...commitsIn(runs, row.id), ...commitsIn(scoredCommits, row.id)] }));
    },

    /** For one that has left its path, and had this commit. */
    async adoptGone({ id, path }: RepositoryRow, tip: string | null): Promise<void> {
      atomically(db, () => adopt(id, { path, stamp: null, configuredAt: null, ties: null, tip }));
    },

    place: async ({ sighting, adopted, gone, twins, ...known }: Placement): Promise<CheckoutRow> =>
      atomically(db, () => {
        const repositoryId = known.repositoryId ?? register(sighting.path);
        const checkoutId = adopted ? adopt(adopted, sighting) : known.checkoutId;
        for (const twin of twins) mergeRepositories(db, { from: twin, into: repositoryId });
        for (const { id, path } of gone) {
          db.update(checkouts).set({ retired: true }).where(eq(checkouts.id, id)).run();
          redirect(repositoryId, { from: path, to: sighting.path });
        }

        const values = { ...sighting, repositoryId, retired: false };
        const before = checkoutId && db.select().from(checkouts).where(eq(checkouts.id, checkoutId)).get();
        if (!before) return db.insert(checkouts).values(values).returning().get();
        redirect(repositoryId, { from: before.path, to: sighting.path });
        const isReplaced = before.stamp !== sighting.stamp;
        // The one that was here may only have moved, and turn up again.
        if (isReplaced && before.stamp) {
          db.insert(checkouts)
            .values({ ...before, id: undefined, retired: true })
            .run();
        }
        const lastKept = isReplaced ? null : before.lastKept;
        return db
          .update(checkouts)
          .set({ ...values, lastKept })
          .where(eq(checkouts.id, before.id))
          .returning()
          .get();
      }),

    async note(checkoutId: number, values: Partial<Sighting & Pick<CheckoutRow, 'lastKept'>>): Promise<void> {
      db.update(checkouts).set(values).where(eq(checkouts.id, checkoutId)).run();
    },
  };
}

/**
 * Makes one repository of two. What both have, such as a cached result or a commit's score, stays with `from`,
 * which from then on counts as a copy of `into` and is in no list.
 */
function mergeRepositories(db: Database, { from, into }: { from: number; into: number }): void {
  const inBoth = (table: string, column: string) =>
    sql`repository_id = ${from} and ${sql.identifier(column)} in
      (select ${sql.identifier(column)} from ${sql.identifier(table)} where repository_id = ${into})`;
  // A repository has one night for a date, one ticket for a fault, and one live experiment.
  db.run(sql`update nights set slot = null where ${inBoth('nights', 'slot')} and jobs <> '[]'`);
  db.run(sql`update tickets set key = key || id where ${inBoth('tickets', 'key')}`);
  db.run(sql`update experiments set status = 'ended', ended_at = ${new Date().toISOString()}
    where repository_id = ${from} and status <> 'ended'
      and exists (select 1 from experiments where repository_id = ${into} and status <> 'ended')`);
  db.run(sql`delete from run_facts where run_seq in (select seq from runs where repository_id = ${from})`);

  const tables = db.all<{ name: string }>(sql`
    select name from sqlite_schema as own where type = 'table'
      and exists (select 1 from pragma_foreign_key_list(own.name) where "from" = 'repository_id')`);
  for (const { name } of tables) {
    db.run(sql`update or ignore ${sql.identifier(name)} set repository_id = ${into} where repository_id = ${from}`);
  }
  db.run(sql`update repositories set origin_id = ${into} where origin_id = ${from}`);
  db.run(sql`update repositories set origin_id = ${into}, path = '' where id = ${from}`);
}
