import { and, asc, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { evals, repositories, runs, trialRepositories, trials, triedTasks } from '../../schema.ts';

export interface TrialRepositoryRow {
  id: number;
  path: string;
  evalId: string;
  runId: string | null;
  cacheId: number;
  createdAt: string;
}

export interface NewTrialRepository {
  trialId: number;
  path: string;
  originId: number;
  cacheId: number;
  hidden: string[];
}

const IS_ITS_TASK = and(eq(triedTasks.evalId, trials.evalId), eq(triedTasks.taskId, trials.taskId));

/** The repositories in which trials run. */
export function trialRepositoryTable(db: Database) {
  const { repositoryId: id, cacheId, hidden, createdAt } = trialRepositories;

  const standing = (...conditions: SQL[]): TrialRepositoryRow[] =>
    db
      .select({ id, path: repositories.path, evalId: trials.evalId, runId: runs.id, cacheId, createdAt })
      .from(trialRepositories)
      .innerJoin(repositories, eq(repositories.id, id))
      .innerJoin(trials, eq(trials.id, trialRepositories.trialId))
      .leftJoin(runs, eq(runs.repositoryId, id))
      .where(and(eq(trialRepositories.pruned, false), ...conditions))
      .orderBy(asc(id))
      .all();

  // Prepared once, since every request about a run asks.
  const termsById = db
    .select({
      evalId: evals.id,
      originId: evals.repositoryId,
      source: evals.source,
      arm: evals.arm,
      task: triedTasks.task,
      cacheId,
      hidden,
    })
    .from(trialRepositories)
    .innerJoin(trials, eq(trials.id, trialRepositories.trialId))
    .innerJoin(evals, eq(evals.id, trials.evalId))
    .innerJoin(triedTasks, IS_ITS_TASK)
    .where(eq(id, sql.placeholder('repositoryId')))
    .prepare();

  return {
    /** Makes it the trial's repository, and the trial one that has not ended. */
    add: async ({ path, originId, ...values }: NewTrialRepository): Promise<number> =>
      atomically(db, () => {
        const repositoryId = db.insert(repositories).values({ path, originId }).returning().get().id;
        db.insert(trialRepositories)
          .values({ ...values, repositoryId })
          .run();
        db.update(trials).set({ repositoryId, result: null }).where(eq(trials.id, values.trialId)).run();
        return repositoryId;
      }),

    /** The terms of a trial, if that is what the repository is for. */
    find: async (repositoryId: number) => termsById.get({ repositoryId }),

    /** Undefined once it has been pruned. */
    standing: async (repositoryId: number): Promise<TrialRepositoryRow | undefined> =>
      standing(eq(id, repositoryId))[0],

    /** Those that no export needs. */
    disposable: async (originId: number): Promise<TrialRepositoryRow[]> =>
      standing(eq(repositories.originId, originId), isNull(trialRepositories.solvedAttempts)),

    async markPruned(repositoryId: number): Promise<void> {
      db.update(trialRepositories).set({ pruned: true }).where(eq(id, repositoryId)).run();
    },
  };
}
