import type { HeldOutTask } from '../../../store/tables/datasets/tasks.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { toLines } from '../../../workspace/git/quoting.ts';
import type { Commit } from '../../outcomes/history/commits.ts';

/**
 * Gives the function that tells which commits are newer than some held-out task: they hold its answer, or were made after
 * it. Dates alone would not do, since a rebase gives many commits one second, and clocks err.
 */
export function ageOf(git: Git, tasks: HeldOutTask[], commits: Map<string, Commit[]>) {
  const answers = tasks.flatMap(({ solution }) => commits.get(solution ?? '') ?? []);
  const dateOf = ({ source, solution, knownUntil }: HeldOutTask) =>
    (source === 'commit' && commits.get(solution ?? '')?.[0]?.time) || Date.parse(knownUntil);
  const cutOff = Math.min(...tasks.map(dateOf));
  let older: Promise<string[]> | undefined;

  return async (asked: string[]): Promise<Set<string>> => {
    if (tasks.length === 0 || asked.length === 0) return new Set();
    older ??= sharedPast(git, answers);
    const walk = ['rev-list', '--topo-order', '--reverse', '--timestamp', '--parents', '--ignore-missing', '--stdin'];
    const history = await git.text(walk, { input: toLines([...new Set(asked), ...(await older)]) });
    const newer = new Set(answers.map(({ sha }) => sha));
    for (const line of history.split('\n')) {
      const [seconds, commit = '', ...parents] = line.split(' ');
      if (Number(seconds) * 1000 > cutOff || parents.some((parent) => newer.has(parent))) newer.add(commit);
    }
    return newer;
  };
}

/** Rules out the history that all answers come after, which need not be walked. */
async function sharedPast(git: Git, answers: Commit[]): Promise<string[]> {
  const parents = [...new Set(answers.flatMap((answer) => answer.parents))];
  const shared = parents.length > 0 && (await git.probe(['merge-base', '--octopus', ...parents]));
  return shared ? [`^${shared}`] : [];
}
