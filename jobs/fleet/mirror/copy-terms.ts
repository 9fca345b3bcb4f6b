// Where a task's copy keeps its caches, and what it is kept from, on whichever machine makes it.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { packageFile } from '../../../config/package-file.ts';
import type { Store } from '../../../store/store.ts';
import { stands } from '../../../workspace/git/identity/sighting.ts';
import type { Repository } from '../../../workspace/git/repository.ts';
import { type Origin, readOrigin } from '../../../workspace/git/setup/origin.ts';
import type { Project } from '../../project.ts';

export async function trialsFolder(store: Store): Promise<string> {
  return path.join(await realpath(store.home), 'trials');
}

/** Under which id copies keep their caches, and what their commands must not read. `origin` is the source's. */
export async function termsOfCopies({ project, source }: { project: Project; source: Project }, origin: Origin) {
  const { store, repository } = project;
  const own = project === source ? [] : await foldersOf(repository, await readOrigin(repository.git, repository.root));
  const caches = path.join(await trialsFolder(store), `caches-${repository.id}-${source.repository.id}`);
  const hidden = [
    ...own,
    ...(repository.mirror?.hidden ?? []),
    ...(await foldersOf(source.repository, origin)),
    ...(await store.repositories.checkoutsOf(repository.id)).filter(stands).map((checkout) => checkout.path),
    packageFile('examples', 'starter'),
    packageFile('.git'),
  ];
  return { cacheId: await store.repositories.idOf(caches, repository.id), hidden: [...new Set(hidden)] };
}

/** Every place on this machine that git knows to hold the repository's files or objects. */
export async function foldersOf({ git, root }: Repository, { commonDir, objectFolders }: Origin): Promise<string[]> {
  const [listing, urls = ''] = await Promise.all([
    git.text(['worktree', 'list', '--porcelain']),
    git.probe(['config', '--get-regexp', '^remote\\..*\\.url$']),
  ]);
  const worktrees = listing.match(/(?<=^worktree ).*/gm) ?? [];
  const localRemotes = [...urls.matchAll(/^\S+ (?:file:\/\/)?([/.].*)$/gm)].map(([, url = '']) =>
    path.resolve(root, url),
  );
  const folders = [root, commonDir, ...objectFolders, ...worktrees, ...localRemotes];
  return folders.filter((folder) => existsSync(folder));
}
