import { and, asc, eq, isNotNull, isNull, type SQL } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { evals, repositories, runs, trialSites, trials, triedTasks } from '../../schema.ts';

export interface SiteRow {
  id: number;
  path: string;
  evalId: string;
  runId: string | null;
  cacheId: number;
  createdAt: string;
}

export interface NewSite {
  trialId: number;
  path: string;
  originId: number;
  cacheId: number;
  hidden: string[];
}

/** The repositories in which trials run. */
export function trialSiteTable(db: Database) {
  const { repositoryId: id, cacheId, hidden, createdAt } = trialSites;

  const standing = (...conditions: SQL[]): SiteRow[] =>
    db
      .select({ id, path: repositories.path, evalId: trials.evalId, runId: runs.id, cacheId, createdAt })
      .from(trialSites)
      .innerJoin(repositories, eq(repositories.id, id))
      .innerJoin(trials, eq(trials.id, trialSites.trialId))
      .leftJoin(runs, eq(runs.repositoryId, id))
      .where(and(eq(trialSites.pruned, false), ...conditions))
      .orderBy(asc(id))
      .all();

  return {
    /** Makes it the trial's site, and the trial one that has not ended. */
    add: async ({ path, originId, ...site }: NewSite): Promise<number> =>
      atomically(db, () => {
        const repositoryId = db.insert(repositories).values({ path, originId }).returning().get().id;
        db.insert(trialSites)
          .values({ ...site, repositoryId })
          .run();
        db.update(trials).set({ repositoryId, result: null }).where(eq(trials.id, site.trialId)).run();
        return repositoryId;
      }),

    /** The terms of a trial, if that is what the repository is for. */
    find: async (repositoryId: number) =>
      db
        .select({
          originId: evals.repositoryId,
          source: evals.source,
          arm: evals.arm,
          task: triedTasks.task,
          cacheId,
          hidden,
        })
        .from(trialSites)
        .innerJoin(trials, eq(trials.id, trialSites.trialId))
        .innerJoin(evals, eq(evals.id, trials.evalId))
        .innerJoin(triedTasks, and(eq(triedTasks.evalId, evals.id), eq(triedTasks.taskId, trials.taskId)))
        .where(eq(id, repositoryId))
        .get(),

    /** Undefined once it has been pruned. */
    standing: async (repositoryId: number): Promise<SiteRow | undefined> => standing(eq(id, repositoryId))[0],

    /** Those whose runs `collect` has graded for a repository. */
    collected: async (originId: number): Promise<SiteRow[]> =>
      standing(eq(repositories.originId, originId), isNotNull(trialSites.solvedAttempts)),

    /** Those that no export needs. */
    disposable: async (originId: number): Promise<SiteRow[]> =>
      standing(eq(repositories.originId, originId), isNull(trialSites.solvedAttempts)),

    async markPruned(repositoryId: number): Promise<void> {
      db.update(trialSites).set({ pruned: true }).where(eq(id, repositoryId)).run();
    },
  };
}
