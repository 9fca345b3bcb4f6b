import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { copyIfPresent } from './copy.ts';
import { gitIn } from './git.ts';

/**
 * Swaps a worktree's link to the user's repository for a repository of its own, which borrows the objects and starts
 * with the same refs. Commands can then read history as usual, while `git stash pop`, `git branch` or an install script
 * that sets `core.hooksPath` changes nothing of the user's.
 */
export async function installStandIn(root: string, index: string): Promise<void> {
  const git = gitIn(root);
  const paths = await git.text([
    'rev-parse',
    '--path-format=absolute',
    '--git-path',
    'objects',
    '--git-path',
    'shallow',
  ]);
  const [objects = '', shallow = ''] = paths.split('\n');
  const commit = await git.text(['rev-parse', 'HEAD']);
  const format = await git.text(['rev-parse', '--show-object-format']);
  const refs = await git.text([
    'for-each-ref',
    '--format=%(objectname) %(refname)',
    'refs/heads',
    'refs/remotes',
    'refs/tags',
  ]);

  const gitDir = path.join(root, '.git');
  await rm(gitDir);
  await git.text(['init', '--quiet', '--template=', `--object-format=${format}`], {
    env: { GIT_DEFAULT_REF_FORMAT: 'files' },
  });
  await writeFile(path.join(gitDir, 'objects', 'info', 'alternates'), `${objects}\n`);
  await writeFile(path.join(gitDir, 'packed-refs'), refs && `${refs}\n`);
  await writeFile(path.join(gitDir, 'HEAD'), `${commit}\n`);
  await copyIfPresent(index, path.join(gitDir, 'index'));
  await copyIfPresent(shallow, path.join(gitDir, 'shallow'));
}
