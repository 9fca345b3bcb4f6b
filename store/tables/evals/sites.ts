import { and, asc, eq, isNotNull, isNull, notExists, or, type SQL, sql } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { evals, evalTasks, repositories, runs, trialSites, trials, triedTasks } from '../../schema.ts';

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

export interface CollectedSite {
  id: number;
  path: string;
  taskId: string;
  solvedAttempts: number[];
  touched: string[];
  hasTests: boolean;
}

const IS_ITS_TASK = and(eq(triedTasks.evalId, trials.evalId), eq(triedTasks.taskId, trials.taskId));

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
          evalId: evals.id,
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
        .innerJoin(triedTasks, IS_ITS_TASK)
        .where(eq(id, repositoryId))
        .get(),

    /** Undefined once it has been pruned. */
    standing: async (repositoryId: number): Promise<SiteRow | undefined> => standing(eq(id, repositoryId))[0],

    /** Those whose runs `collect` has graded for a repository, less any whose task a suite has held out since. */
    async collected(originId: number): Promise<CollectedSite[]> {
      const isSame = or(eq(evalTasks.id, trials.taskId), eq(evalTasks.prompt, sql`${triedTasks.task} ->> 'prompt'`));
      const isHeldOut = and(eq(evalTasks.repositoryId, originId), eq(evalTasks.split, 'test'), isSame);
      return db
        .select({
          id,
          path: repositories.path,
          taskId: trials.taskId,
          solvedAttempts: sql`${trialSites.solvedAttempts}`.mapWith((json): number[] => JSON.parse(json)),
          touched: sql`${triedTasks.task} -> 'touched'`.mapWith((json): string[] => JSON.parse(json)),
          hasTests: sql`json_array_length(${triedTasks.task}, '$.tests') > 0`.mapWith(Boolean),
        })
        .from(trialSites)
        .innerJoin(repositories, eq(repositories.id, id))
        .innerJoin(trials, eq(trials.id, trialSites.trialId))
        .innerJoin(triedTasks, IS_ITS_TASK)
        .where(
          and(
            eq(repositories.originId, originId),
            isNotNull(trialSites.solvedAttempts),
            notExists(db.select({ id: evalTasks.id }).from(evalTasks).where(isHeldOut)),
          ),
        )
        .orderBy(asc(id))
        .all();
    },

    /** Those that no export needs. */
    disposable: async (originId: number): Promise<SiteRow[]> =>
      standing(eq(repositories.originId, originId), isNull(trialSites.solvedAttempts)),

    async markPruned(repositoryId: number): Promise<void> {
      db.update(trialSites).set({ pruned: true }).where(eq(id, repositoryId)).run();
    },
  };
}
