import type { Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { SuiteKey } from '../../../store/tables/evals/suites.ts';
import { toLines } from '../../../workspace/git/quoting.ts';

type Mined = Pick<EvalTask, 'id' | 'split'>;

/** A mining stores its new tasks as held out, which is safe if it is killed. This gives the older ones to training. */
export async function releaseOlder(project: Project, key: SuiteKey, fresh: Set<string>): Promise<Set<string>> {
  if (fresh.size === 0) return fresh;
  const { store, repository, settings } = project;
  const mined = (await store.suites.tasks(key)).filter(({ source }) => source === 'commit');
  const bySolution = new Map(mined.map((task) => [task.solution ?? task.base, task]));
  const history = await repository.git.text(['rev-list', '--date-order', '--ignore-missing', '--stdin'], {
    input: toLines([...bySolution.keys()]),
  });
  const newestFirst = history.split('\n').flatMap((commit) => bySolution.get(commit) ?? []);
  const released = trainingAmong(newestFirst, fresh, settings.evals.testShare);
  await store.suites.release(key.repositoryId, released);
  return new Set(released);
}

/**
 * Later code holds earlier fixes, so the newest tasks are the ones to hold out. The others keep their sides, and the line
 * between the sides comes as near to `testShare` as they allow.
 */
export function trainingAmong(newestFirst: Mined[], fresh: Set<string>, testShare: number): string[] {
  const sides = newestFirst.map(({ id, split }) => (fresh.has(id) ? undefined : split));
  const newestTrained = sides.includes('train') ? sides.indexOf('train') : sides.length;
  const wanted = Math.min(Math.round(testShare * sides.length), newestTrained);
  const heldOut = testShare === 0 ? 0 : Math.max(wanted, sides.lastIndexOf('test') + 1);
  return newestFirst.slice(heldOut).flatMap(({ id }) => (fresh.has(id) ? id : []));
}
