import { and, asc, count, eq, inArray, not, type SQL, sql } from 'drizzle-orm';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Skip, SuiteSummary } from '../../../shapes/evals/suite.ts';
import { atomically, type Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import { evalTasks, repositories, runs, unprovenCommits } from '../../schema.ts';

export interface SuiteKey {
  repositoryId: number;
  suite: string;
}

const IS_SYNTHESISED = sql`(${evalTasks.rest} ->> 'source' is 'synth')`;

const heldOut = (value: SQL) => sql`(select held.repository_id, ${value}
  from ${evalTasks} held left join ${runs} origin on origin.id = held.run_id
  where held.split = 'test' and held.rest ->> 'source' is not 'synth' and ${value} is not null)`;

/** Of `runs`: it does not ask what a held-out task asks, and its commit is not the answer to one. */
export const IS_NOT_HELD_OUT = sql`(
  (${runs.repositoryId}, ${runs.prompt}) not in ${heldOut(sql`coalesce(origin.prompt, held.prompt)`)}
  and (${runs.repositoryId}, coalesce(${runs.commit}, '')) not in ${heldOut(sql`held.solution`)})`;

export function suiteTable(db: Database) {
  const inSuite = ({ repositoryId, suite }: SuiteKey) =>
    and(eq(evalTasks.repositoryId, repositoryId), eq(evalTasks.suite, suite));
  const withId = (repositoryId: number, id: string) =>
    and(eq(evalTasks.repositoryId, repositoryId), eq(evalTasks.id, id));
  const isKept = eq(evalTasks.removed, false);
  const rows = (condition: SQL | undefined) =>
    db.select().from(evalTasks).where(condition).orderBy(asc(evalTasks.seq)).all();

  /** Adds or replaces a task, and gives it as it is stored: one that was ever saved keeps its split. */
  function write(key: SuiteKey, { id, split, runId, solution, prompt, ...rest }: EvalTask): EvalTask {
    const [earlier] = rows(withId(key.repositoryId, id));
    const set = { split: earlier?.split ?? split, runId, solution, prompt, rest, removed: false };
    const target = [evalTasks.repositoryId, evalTasks.id, evalTasks.suite];
    const insert = db.insert(evalTasks).values({ ...key, id, ...set });
    return toTask(insert.onConflictDoUpdate({ target, set }).returning().get());
  }

  return {
    /** Oldest first. */
    tasks: async (key: SuiteKey): Promise<EvalTask[]> => rows(and(inSuite(key), isKept)).map(toTask),

    /** The task in each suite that has it, or once had it. */
    copies: async (repositoryId: number, id: string) => rows(withId(repositoryId, id)).map(toCopy),

    /** Those of all suites, removed or not, oldest first. */
    everyTask: async (repositoryId: number) => rows(eq(evalTasks.repositoryId, repositoryId)).map(toCopy),

    /** What the split of a suite's next task goes by. */
    sides: async (key: SuiteKey): Promise<Pick<EvalTask, 'id' | 'prompt' | 'split'>[]> =>
      db
        .select({ id: evalTasks.id, prompt: evalTasks.prompt, split: evalTasks.split })
        .from(evalTasks)
        .where(and(inSuite(key), isKept, not(IS_SYNTHESISED)))
        .all(),

    save: async (key: SuiteKey, task: EvalTask): Promise<EvalTask> => atomically(db, () => write(key, task)),

    saveAll: async (key: SuiteKey, tasks: EvalTask[]): Promise<EvalTask[]> =>
      atomically(db, () => tasks.map((task) => write(key, task))),

    /** Moves tasks to the training side, in every suite. Nothing moves one back, since it may have been trained on. */
    async release(repositoryId: number, ids: string[]): Promise<void> {
      db.update(evalTasks)
        .set({ split: 'train' })
        .where(and(eq(evalTasks.repositoryId, repositoryId), isOneOf(evalTasks.id, ids)))
        .run();
    },

    async remove(key: SuiteKey, id: string): Promise<void> {
      db.update(evalTasks)
        .set({ removed: true })
        .where(and(inSuite(key), eq(evalTasks.id, id)))
        .run();
    },

    list: async (repositoryIds: number[]): Promise<SuiteSummary[]> =>
      db
        .select({
          repo: repositories.path,
          name: evalTasks.suite,
          tasks: count(),
          heldOut: sql<number>`sum(${evalTasks.split} = 'test')`,
        })
        .from(evalTasks)
        .innerJoin(repositories, eq(repositories.id, evalTasks.repositoryId))
        .where(and(inArray(evalTasks.repositoryId, repositoryIds), isKept))
        .groupBy(repositories.path, evalTasks.suite)
        .orderBy(repositories.path, evalTasks.suite)
        .all(),

    /** By commit. */
    async unproven(repositoryId: number, conditions: string): Promise<Map<string, Skip>> {
      const found = db
        .select()
        .from(unprovenCommits)
        .where(and(eq(unprovenCommits.repositoryId, repositoryId), eq(unprovenCommits.conditions, conditions)))
        .all();
      return new Map(found.map(({ commit, reason, detail }) => [commit, { reason, detail }]));
    },

    async noteUnproven(row: typeof unprovenCommits.$inferInsert): Promise<void> {
      const target = [unprovenCommits.repositoryId, unprovenCommits.commit];
      db.insert(unprovenCommits).values(row).onConflictDoUpdate({ target, set: row }).run();
    },
  };
}

function toCopy(row: typeof evalTasks.$inferSelect) {
  return { suite: row.suite, removed: row.removed, task: toTask(row) };
}

function toTask({ id, split, runId, solution, prompt, rest }: typeof evalTasks.$inferSelect): EvalTask {
  return { id, prompt, split, runId, solution, ...rest };
}
