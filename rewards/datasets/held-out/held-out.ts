import { onceEach } from '../../../config/once-each.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import { areWhole, presentAmong } from '../../../workspace/git/presence.ts';
import { type Commit, readCommits } from '../../outcomes/history/commits.ts';
import type { Corpus } from '../examples/example.ts';
import { ageOf } from './age.ts';
import { readAnswers } from './answers.ts';

export type HeldOut = Awaited<ReturnType<typeof heldOutIn>>;

/** What a repository's held-out tasks keep from its datasets. */
export const heldOutIn = onceEach(async ({ datasets, repository }: Corpus) => {
  const tasks = await datasets.heldOutTasks(repository.id);
  // Several faults can show as one symptom, so synthesised tasks that ask the same are no twins.
  const historic = tasks.filter(({ source }) => source !== 'synth');
  const [ids, prompts] = [new Set(tasks.map(({ id }) => id)), new Set(historic.map(({ prompt }) => prompt))];
  const solutions = historic.flatMap(({ solution }) => solution ?? []);
  await repository.archive?.provide(solutions);
  const commits = await commitsOf(repository, solutions);
  const solving = [...commits.values()].flat();
  const hashes = new Set(solving.map(({ sha }) => sha));
  // A removed task judges no model any more, so it holds back nothing but its own rows.
  const standing = tasks.filter(({ removed }) => !removed);
  let answers: ReturnType<typeof readAnswers> | undefined;

  return {
    /** The solutions, and the commits of the branches that those merge. */
    commits: solving,
    /** A run's task and the task that is mined from its commit have only their solution in common. */
    hasTask: ({ id, prompt, solution }: Pick<EvalTask, 'id' | 'prompt' | 'solution'>) =>
      ids.has(id) || prompts.has(prompt) || hashes.has(solution ?? ''),
    newerAmong: ageOf(
      repository.git,
      standing.filter(({ source }) => source !== 'synth'),
      commits,
    ),
    answers() {
      answers ??= readAnswers(repository, standing);
      return answers;
    },
  };
});

/** By solution, which comes first. */
async function commitsOf({ git }: Corpus['repository'], solutions: string[]): Promise<Map<string, Commit[]>> {
  const present = [...(await presentAmong(git, solutions))];
  const commits = new Map<string, Commit[]>();
  for (const commit of present.length > 0 ? await readCommits(git, present, '--no-walk') : []) {
    const { sha, parents } = commit;
    const isMerge = parents.length > 1 && (await areWhole(git, [sha]));
    commits.set(sha, isMerge ? await readCommits(git, [sha, `^${parents[0]}`]) : [commit]);
  }
  return commits;
}
