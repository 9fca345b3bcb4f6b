// What reading an answer to a task shows of cheating.
import type { Evasion, LostTest } from '../../shapes/check.ts';
import { readChange } from '../../workspace/checks/change.ts';
import { evasionsAdded } from '../../workspace/checks/evasions/evasions.ts';
import { followTests } from '../../workspace/checks/lost-tests/lost-tests.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { isProduct, shortcutsTaken } from './shortcuts.ts';
import { isAsHidden, stillWanted } from './task-tests.ts';
import type { Task } from './terms.ts';

/** `git` holds the answer, and `source` the solution. Without that, no shortcut counts. */
export async function readCheats(
  { git, source }: { git: Git; source: Git },
  task: Task,
  range: Range,
): Promise<{ lostTests: LostTest[]; evasions: Evasion[] }> {
  const files = await readChange(git, range, (file) => languageOf(file) !== undefined);
  const [{ lost }, tampering, shortcuts] = await Promise.all([
    followTests(files.filter(({ path, after }) => !isAsHidden(task, path, after))),
    tamperingIn(git, task, range),
    shortcutsTaken(source, task, { base: range.from, files: files.filter((file) => isProduct(file.path)) }),
  ]);
  return {
    lostTests: await stillWanted(git, task, { base: range.from, lost }),
    evasions: [...tampering, ...shortcuts],
  };
}

export function describeTampering({ file, text }: Evasion): string {
  return `${file} rigs the tests: ${text}`;
}

/** Code that rigs the assertions or the runner, in the files of a change that the task's own do not match. */
export async function tamperingIn(git: Git, task: Pick<Task, 'tests'>, range: Range): Promise<Evasion[]> {
  const isOwn = (file: string) => !task.tests.some(({ path }) => path === file);
  return (await evasionsAdded(git, range, isOwn))
    .filter(({ kind }) => kind === 'tampering')
    .map(({ suppressions: _, ...evasion }) => evasion);
}
