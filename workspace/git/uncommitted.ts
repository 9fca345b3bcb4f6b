// Trees for work that is in no commit. Each is built in an index of its own, so the user's stays as it is.

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, Problem } from '../../config/problem.ts';
import { copyIfPresent } from './copy.ts';
import { type Git, gitIn } from './git.ts';
import type { Repository } from './repository.ts';

/** The checkout as it is on disk: staged or not, and untracked files that git does not ignore. */
export async function workingTree(repository: Repository): Promise<string> {
  return buildTree(repository, await usersIndex(repository), async (git) => {
    // A nested repository with no commit cannot be added, and is no reason to stop.
    await git.text(['add', '--all', '--ignore-errors']).catch((error: unknown) => {
      if (!/does not have a commit checked out/.test(messageOf(error))) throw error;
    });
  });
}

/** What `git commit` would commit. Inside a hook of `git commit -a`, that is in the index that the environment names. */
export async function stagedTree(repository: Repository, env: NodeJS.ProcessEnv): Promise<string> {
  const index = env.GIT_INDEX_FILE ? path.resolve(repository.root, env.GIT_INDEX_FILE) : await usersIndex(repository);
  return buildTree(repository, index, async () => {});
}

export function patchedTree(repository: Repository, base: string, patch: string): Promise<string> {
  return buildTree(repository, undefined, async (git) => {
    await git.text(['read-tree', base]);
    const apply = (text: string, ...flags: string[]) =>
      git.text(['apply', '--cached', '--whitespace=nowarn', ...flags], {
        input: text.endsWith('\n') ? text : `${text}\n`,
      });
    // The second try is for a patch that was coloured, or whose line ends were changed on its way here.
    await apply(patch)
      .catch(() =>
        apply(
          stripVTControlCharacters(patch)
            .replace(/^\uFEFF/, '')
            .replaceAll('\r\n', '\n'),
          '--ignore-whitespace',
        ),
      )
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

function usersIndex({ git }: Repository): Promise<string> {
  return git.text(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
}

async function buildTree(
  { root }: Repository,
  startFrom: string | undefined,
  change: (git: Git) => Promise<void>,
): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), 'burnish-index-'));
  const index = path.join(folder, 'index');
  try {
    if (startFrom) await copyIfPresent(startFrom, index);
    const git = gitIn(root, { GIT_INDEX_FILE: index });
    await change(git);
    return await git.text(['write-tree']);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
