// A base is not always the team's code: a run may start from the work of another, or from a delivered branch.
// What a Coder chose there is trusted no more than in the run that chose it, until it is merged.
import { editTree, entriesOf } from '../git/edit-tree.ts';
import { splitRecords } from '../git/git.ts';
import { defaultTarget, findCommit, treeOf } from '../git/refs.ts';
import { type Repository, usersCheckout } from '../git/repository.ts';

/** The tree of `base`, with every file as it was before Burnish's commits that the target lacks. Undefined if that is not to be had. */
export async function trustedTree(repository: Repository, base: string, target?: string): Promise<string | undefined> {
  // Its base has no history to look through, and an episode waits for each question to git.
  if (repository.source?.isSealed) return treeOf(repository.git, base);
  const { git } = usersCheckout(repository);
  // A copy's settings name a branch of its own, which the checkout lacks.
  const branch = (!repository.source && target) || (await defaultTarget(git));
  const merged = (await findCommit(git, branch)) ?? 'HEAD';
  const unmerged = await git.probe(['rev-list', '--topo-order', '--grep=^Burnish-Run: ', base, `^${merged}`, '--']);
  const oldest = unmerged?.split('\n').at(-1);
  if (!oldest) return treeOf(repository.git, base);

  // A copy may have no history.
  const parent = await findCommit(repository.git, `${oldest}^`);
  if (!parent) return undefined;
  const before = await entriesOf(git, parent);
  // With `-c`, a merge lists the files that it took from neither side.
  const touched = await git.text(['diff-tree', '--stdin', '-c', '-r', '-z', '--name-only', '--no-commit-id'], {
    input: `${unmerged}\n`,
  });
  const edits = [...new Set(splitRecords(touched))].map((path) => ({ path, entry: before.get(path) }));
  return editTree(git, base, edits);
}
