// Trees for work that is in no commit. Each is built in an index of its own, so the user's stays as it is.

import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, Problem } from '../../config/problem.ts';
import { buildTree } from './edit-tree.ts';
import type { Git } from './git.ts';
import type { Repository } from './repository.ts';

/** The checkout as it is on disk: staged or not, and untracked files that git does not ignore. */
export async function workingTree(repository: Repository): Promise<string> {
  // What a mirror has beyond its commit was lent to it, and may be secret.
  if (repository.mirror) return stagedTree(repository, {});
  // A nested repository with no commit cannot be added, and is no reason to stop.
  const addAll = async (git: Git) => {
    await git.text(['add', '--all', '--ignore-errors']).catch((error: unknown) => {
      if (!/does not have a commit checked out/.test(messageOf(error))) throw error;
    });
  };
  return buildTree(repository.git, addAll, await usersIndex(repository));
}

/** What `git commit` would commit. Inside a hook of `git commit -a`, that is in the index that the environment names. */
export async function stagedTree(repository: Repository, env: NodeJS.ProcessEnv): Promise<string> {
  const index = env.GIT_INDEX_FILE ? path.resolve(repository.root, env.GIT_INDEX_FILE) : await usersIndex(repository);
  return buildTree(repository.git, async () => {}, index);
}

export function patchedTree(repository: Repository, base: string, patch: string): Promise<string> {
  return buildTree(repository.git, async (git) => {
    await git.text(['read-tree', base]);
    const apply = (text: string, ...flags: string[]) =>
      git.text(['apply', '--cached', '--whitespace=nowarn', ...flags], {
        input: text.endsWith('\n') ? text : `${text}\n`,
      });
    await apply(patch)
      .catch(() => apply(asWritten(patch), '--ignore-whitespace'))
      .catch((error: unknown) => {
        const said = messageOf(error)
          .replace(/^.*?error: /, '')
          .split('\n', 1)[0];
        throw new Problem(
          'invalid',
          `The diff does not apply to ${base.slice(0, 7)} (${said}). Send \`git diff BASE\`, with that base.`,
        );
      });
  });
}

/** A patch may have been coloured, or had its line ends changed, on its way here. */
function asWritten(patch: string): string {
  const plain = stripVTControlCharacters(patch).replace(/^\uFEFF/, '');
  return plain.replaceAll('\r\n', '\n');
}

function usersIndex({ git }: Repository): Promise<string> {
  return git.text(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
}
