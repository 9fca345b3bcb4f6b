import { hash } from 'node:crypto';
import { Problem } from '../../../config/problem.ts';
import type { Project } from '../../../jobs/project.ts';
import { draw } from '../../../rewards/maths/draw.ts';
import type { EvalTask, Split } from '../../../shapes/evals/eval-task.ts';
import type { SuiteKey } from '../../../store/tables/evals/suites.ts';
import { keepRefs } from '../../../workspace/git/refs.ts';
import { openStarter, STARTER_SUITE } from '../starter/starter.ts';

export const DEFAULT_SUITE = 'main';

const SUITE_NAME = /^[a-z0-9][a-z0-9._-]{0,63}$/;

export interface Suite {
  name: string;
  tasks: EvalTask[];
  /** The project whose git holds the tasks' commits, and whose checks run them. */
  source: Project;
}

/** Throws a Problem for a suite that has no tasks. */
export async function openSuite(project: Project, name = DEFAULT_SUITE): Promise<Suite> {
  if (name.toLowerCase() === STARTER_SUITE) return openStarter(project);
  const key = ownSuite(project, name);
  const tasks = await project.store.suites.tasks(key);
  if (tasks.length > 0) return { name: key.suite, tasks, source: project };

  const others = (await project.store.suites.list([key.repositoryId])).map((suite) => suite.name);
  const option = key.suite === DEFAULT_SUITE ? '' : ` --suite ${key.suite}`;
  throw new Problem(
    'not-found',
    `The suite "${key.suite}" has no tasks. Fill it with \`burnish eval mine${option}\` or \`burnish eval synth${option}\`, or choose another with --suite: ${[...others, STARTER_SUITE].join(', ')}.`,
  );
}

export function taskIn({ name, tasks }: Suite, id: string): EvalTask {
  const task = tasks.find((other) => other.id === id.trim().toLowerCase());
  if (task) return task;
  throw new Problem('not-found', `The suite "${name}" has no task "${id}". \`burnish eval tasks\` lists them.`);
}

/** Names a suite that the user may change. */
export function ownSuite({ repository }: Project, name = DEFAULT_SUITE): SuiteKey {
  const suite = name.toLowerCase();
  if (suite === STARTER_SUITE) {
    throw new Problem('invalid', 'The starter suite comes with Burnish and cannot be changed. Choose another name.');
  }
  if (!SUITE_NAME.test(suite)) {
    throw new Problem('invalid', `"${name}" cannot name a suite. Use up to 64 letters, digits, dots and dashes.`);
  }
  return { repositoryId: repository.id, suite };
}

/** The id of the task that a commit or a run makes. It is a digest, so that it does not lead to the answer. */
export function taskIdOf(origin: string): string {
  return hash('sha256', `task ${origin}`).slice(0, 10);
}

/** A task that names no side of the split is given one. */
export async function saveTask(
  project: Project,
  key: SuiteKey,
  task: Omit<EvalTask, 'split'> & { split?: Split },
): Promise<EvalTask> {
  const { settings, store } = project;
  await keepCommits(project, [task]);
  const split = task.split ?? splitFor(task, await store.suites.sides(key), settings.evals.testShare);
  return store.suites.save(key, { ...task, split });
}

/** Many tasks that have their sides, in one transaction and with one update of git's refs. */
export async function saveTasks(project: Project, key: SuiteKey, tasks: EvalTask[]): Promise<EvalTask[]> {
  if (tasks.length > 0) await keepCommits(project, tasks);
  return project.store.suites.saveAll(key, tasks);
}

/** From git's garbage collection. A solution descends from its base. */
function keepCommits({ repository }: Project, tasks: Pick<EvalTask, 'id' | 'base' | 'solution'>[]): Promise<void> {
  return keepRefs(
    repository,
    tasks.map(({ id, base, solution }) => ({ name: `tasks/${id}`, commit: solution ?? base })),
  );
}

type Placed = Pick<EvalTask, 'prompt' | 'split'>;

/** The side for a new task that brings its suite nearest to `testShare`. A hash of its id settles the fraction. */
export function splitFor({ id, prompt }: Pick<EvalTask, 'id' | 'prompt'>, suite: Placed[], testShare: number): Split {
  // What is tuned on one twin would pass the other.
  const twin = suite.find((other) => other.prompt === prompt);
  if (twin) return twin.split;
  return draw(0, 'split', id) < testShare * (suite.length + 1) - countHeldOut(suite) ? 'test' : 'train';
}

export function countHeldOut(tasks: Pick<EvalTask, 'split'>[]): number {
  return tasks.filter(({ split }) => split === 'test').length;
}
