import { Problem } from '../../../config/problem.ts';
import type { Host, Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import { isShipped } from '../starter/shipped.ts';
import { openStarter } from '../starter/starter.ts';

export interface FoundTask {
  task: EvalTask;
  /** The user's. */
  project: Project;
  /** The one whose git holds the task's commits, and whose checks run them. */
  source: Project;
}

/** The repositories to look in. An operation's scope is one. */
interface Within extends Host {
  repositoryIds(name?: string): Promise<number[]>;
  project(name?: string): Promise<Project>;
}

interface Wanted {
  task: string;
  repo?: string;
}

/** The task with this id in any suite, the starter's too. Without `repo`, every repository in reach is looked in. */
export async function findTask(within: Within, { task: given, repo }: Wanted): Promise<FoundTask | undefined> {
  const { store } = within;
  const id = given.trim().toLowerCase();
  const repositoryIds = await within.repositoryIds(repo);
  const nameOf = (repositoryId = 0) => repo ?? store.repositories.row(repositoryId)?.path;

  const holders: { repositoryId: number; task: EvalTask }[] = [];
  for (const repositoryId of repositoryIds) {
    const kept = (await store.suites.copies(repositoryId, id)).find(({ removed }) => !removed);
    if (kept) holders.push({ repositoryId, task: kept.task });
  }
  if (holders.length > 1) {
    const names = holders.map(({ repositoryId }) => nameOf(repositoryId)).join(', ');
    throw new Problem('invalid', `Several repositories have the task "${id}". Set "repo" to one of: ${names}.`);
  }
  const [holder] = holders;
  if (holder) {
    const project = await within.project(nameOf(holder.repositoryId));
    return { task: holder.task, project, source: project };
  }

  if (!(await isShipped(id))) return undefined;
  const project = await within.project(nameOf(repositoryIds[0]));
  const { tasks, source } = await openStarter(project);
  const task = tasks.find((other) => other.id === id);
  return task && { task, project, source };
}

export async function requireTask(within: Within, wanted: Wanted): Promise<FoundTask> {
  const found = await findTask(within, wanted);
  if (found) return found;
  throw new Problem('not-found', `No suite has the task "${wanted.task}". \`burnish eval tasks\` lists them.`);
}
