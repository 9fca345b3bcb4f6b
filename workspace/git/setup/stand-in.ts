import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { OWN_EMAIL } from '../environment.ts';
import { copyIfPresent } from '../files/copy.ts';
import { reclaimFolder, removeAll } from '../files/folders.ts';
import { quotePath } from '../quoting.ts';
import { gitOf, type Origin } from './origin.ts';
import type { Place } from './private-git.ts';

const IDENTITY = `[user]\n\tname = Burnish\n\temail = ${OWN_EMAIL}\n`;

/**
 * Gives a fresh worktree a repository of its own, which borrows the objects and starts with the same refs. Commands can
 * then read history as usual, while `git stash pop`, `git branch` or an install script that sets `core.hooksPath`
 * changes nothing of the user's. Burnish never reads it.
 */
export async function installStandIn(
  origin: Origin,
  { root, stateFolder }: Place,
  { head, config }: { head: string; config: string },
): Promise<void> {
  const kinds = ['refs/heads', 'refs/remotes', 'refs/tags'];
  const refs = await gitOf(origin).bytes(['for-each-ref', '--format=%(objectname) %(refname)', ...kinds]);
  const at = (name: string) => path.join(root, '.git', name);
  for (const folder of ['objects/info', 'refs', 'info', 'hooks']) await mkdir(at(folder), { recursive: true });

  await writeFile(at('objects/info/alternates'), alternatesOf(origin));
  await writeFile(at('config'), config + IDENTITY);
  await writeFile(at('packed-refs'), refs);
  await writeFile(at('HEAD'), `${head}\n`);
  await copyIfPresent(path.join(stateFolder, 'index'), at('index'));
  await copyIfPresent(path.join(stateFolder, 'excludes'), at('info/exclude'));
  await copyIfPresent(path.join(origin.commonDir, 'shallow'), at('shallow'));
}

/** Points the stand-in at `folder` of a worktree to an origin's new place. Commands have been at it, so no link is followed. */
export async function relinkStandIn(origin: Origin, { root, folder }: { root: string; folder: string }): Promise<void> {
  const info = path.join(folder, '.git/objects/info');
  const file = path.join(root, info, 'alternates');
  await reclaimFolder(root, info);
  await removeAll(file);
  await writeFile(file, alternatesOf(origin));
}

function alternatesOf({ objectFolders }: Origin): string {
  return objectFolders.map((folder) => `${/["\n]/.test(folder) ? quotePath(folder) : folder}\n`).join('');
}
