// What exports read of evals.
import { and, asc, eq, isNotNull, sql } from 'drizzle-orm';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Database } from '../../database.ts';
import { evalTasks, repositories, runs, trialRepositories, trials, triedTasks } from '../../schema.ts';

type Origin = Pick<EvalTask, 'id' | 'source' | 'prompt' | 'base' | 'solution' | 'knownUntil'>;

/** Its `solution` is its run's commit, where it has no other. */
export interface HeldOutTask extends Origin {
  removed: boolean;
}

/** A repository in which `collect` made a run, and graded it. */
export interface CollectedTrial {
  id: number;
  path: string;
  task: Omit<Origin, 'knownUntil'>;
  solvedAttempts: number[];
}

export function heldOutTasks(db: Database, repositoryId: number): HeldOutTask[] {
  const { id, prompt, removed, rest } = evalTasks;
  return db
    .select({
      id,
      prompt,
      removed,
      source: sql<EvalTask['source']>`${rest} ->> 'source'`,
      base: sql<string>`${rest} ->> 'base'`,
      knownUntil: sql<string>`${rest} ->> 'knownUntil'`,
      solution: sql<string | null>`coalesce(${evalTasks.solution}, ${runs.commit})`,
    })
    .from(evalTasks)
    .leftJoin(runs, eq(runs.id, evalTasks.runId))
    .where(and(eq(evalTasks.repositoryId, repositoryId), eq(evalTasks.split, 'test')))
    .orderBy(asc(evalTasks.seq))
    .all();
}

/** Changes whenever a task is held out, or such a task is removed. */
export function heldOutState(db: Database, repositoryId: number): string | null | undefined {
  const { id, removed, split } = evalTasks;
  const query = db.select({ state: sql<string | null>`group_concat(${id} || ${removed})` }).from(evalTasks);
  return query.where(and(eq(evalTasks.repositoryId, repositoryId), eq(split, 'test'))).get()?.state;
}

/** What can change of a repository's tasks. One that is saved again with other tests has another size. */
export function taskStates(db: Database, repositoryId: number) {
  const { seq, split, removed, rest, prompt } = evalTasks;
  return db
    .select({ seq, split, removed, size: sql<number>`length(${rest}) + length(${prompt})` })
    .from(evalTasks)
    .where(eq(evalTasks.repositoryId, repositoryId))
    .orderBy(asc(seq))
    .all();
}

export function collectedTrials(db: Database, originId: number): CollectedTrial[] {
  const { repositoryId: id, solvedAttempts } = trialRepositories;
  const field = <Name extends keyof EvalTask>(name: Name) => sql<EvalTask[Name]>`${triedTasks.task} ->> ${name}`;
  return db
    .select({
      id,
      path: repositories.path,
      task: {
        id: trials.taskId,
        source: field('source'),
        prompt: field('prompt'),
        base: field('base'),
        solution: field('solution'),
      },
      solvedAttempts: sql`${solvedAttempts}`.mapWith((json): number[] => JSON.parse(json)),
    })
    .from(trialRepositories)
    .innerJoin(repositories, eq(repositories.id, id))
    .innerJoin(trials, eq(trials.id, trialRepositories.trialId))
    .innerJoin(triedTasks, and(eq(triedTasks.evalId, trials.evalId), eq(triedTasks.taskId, trials.taskId)))
    .where(and(eq(repositories.originId, originId), isNotNull(solvedAttempts)))
    .orderBy(asc(id))
    .all();
}
