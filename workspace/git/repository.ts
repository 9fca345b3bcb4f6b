import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { messageOf, Problem } from '../../config/problem.ts';
import { readTextFile } from '../../config/text-file.ts';
import type { Cache } from '../../store/cache.ts';
import type { KeptCommitTable } from '../../store/tables/repositories/kept-commits.ts';
import type { RepositoryTable } from '../../store/tables/repositories/repositories.ts';
import { type Archive, openArchive } from './archive/archive.ts';
import { askLately } from './ask-once.ts';
import { type Git, gitIn } from './git.ts';
import { identify } from './identity/identify.ts';
import { outwaitingOtherGits } from './locks.ts';

/** A user's checkout. Burnish adds objects and its own refs to it, and changes nothing else. */
export interface Repository {
  /** All checkouts of one repository share it. */
  id: number;
  /** The same wherever its checkouts go, for what is kept under it outside the database. */
  name: string;
  /** A copy, made for Burnish's own use, has neither of these. */
  checkoutId?: number;
  archive?: Archive;
  root: string;
  git: Git;
  /** Set on a copy that must not see later work. */
  source?: CopySource;
  /** Set on a worker's clone, with its coordinator's data folder, and the folders that its commands must not read. */
  mirror?: { home: string; hidden: string[] };
  /** Runs writes to refs one at a time across processes, and again if another git was in the way. */
  exclusively<T>(work: () => Promise<T>): Promise<T>;
}

export interface CopySource {
  /** A trial's own id in the record. `Repository.id` is that of the caches which copies share, and so is this if it has none. */
  id: number;
  /** Lends the copy untracked files. */
  checkout: Repository;
  /** The folders that hold later work. */
  hidden: string[];
  /** The answer is the project's own code, which a registry may hold. So nothing that the Coder chooses is installed. */
  isSealed: boolean;
}

/** The part of the store that says which repository a checkout is of, and keeps its commits. */
export interface Registry {
  repositories: RepositoryTable;
  keptCommits: KeptCommitTable;
  cache: Cache;
}

/** A worker's clone has its `name` and `mirror` in this file, for any process that opens it. */
export const MIRROR_MARK = '.git/burnish-mirror.json';

/** The root of the checkout that holds `folder`. */
export async function findCheckout(folder: string): Promise<string> {
  const absolute = path.resolve(folder);
  if (!existsSync(absolute))
    throw new Problem('invalid', `${absolute} does not exist. Check the path given to --repo.`);
  try {
    return await gitIn(absolute).text(['rev-parse', '--show-toplevel']);
  } catch (error) {
    if (!/not a git repository|work tree|Not a directory/.test(messageOf(error))) throw error;
    throw new Problem('invalid', `${absolute} is not in a git checkout. Pass --repo DIR, or run \`git init\` there.`);
  }
}

function requireFolder(root: string): void {
  if (!existsSync(root)) throw new Problem('invalid', `${root} is gone. Put the checkout back, or give another.`);
}

export async function requireCommit(root: string): Promise<void> {
  requireFolder(root);
  const git = gitIn(root);
  if (await askLately(git, ['rev-parse', '--verify', '--quiet', 'HEAD']).catch(() => undefined)) return;
  if (await git.probe(['rev-list', '--max-count=1', '--all'])) return;
  throw new Problem('invalid', `${root} has no commit yet. Make a first one: Burnish works from commits.`);
}

/** Where the user's own files are: a copy borrows those of the checkout that it was made from. */
export function usersCheckout(repository: Repository): Repository {
  return repository.source?.checkout ?? repository;
}

/** The git folder that all worktrees of a repository share. */
export function commonDirOf(git: Git): Promise<string> {
  return askLately(git, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
}

/** Recognises the repository at `root`, and gives the checkout any of its kept commits that it lacks. */
export async function openRepository(registry: Registry, root: string): Promise<Repository> {
  const git = gitIn(root);
  let shared: string | undefined;
  const exclusively: Repository['exclusively'] = async (work) => {
    shared ??= await commonDirOf(git);
    const lock = `git-${hash('sha1', shared)}`;
    return outwaitingOtherGits(() => registry.cache.exclusively(lock, work));
  };
  const mark = await readTextFile(path.join(root, MIRROR_MARK));
  if (mark) {
    const { name, ...mirror }: { name: string; home: string; hidden: string[] } = JSON.parse(mark);
    return { id: await registry.repositories.idOf(root), name, root, git, exclusively, mirror };
  }
  const copy = await registry.repositories.copyAt(root);
  if (copy) return { id: copy.id, name: copy.name ?? root, root, git, exclusively };

  requireFolder(root);
  const checkout = await identify(registry, root);
  const archive = openArchive(registry, checkout, { git, exclusively });
  // Most commands need none of them, and some work in a checkout that takes no writes.
  await archive.catchUp().catch((error: unknown) => {
    console.error(`${root} may lack commits of earlier runs. ${messageOf(error)}`);
  });
  const name = registry.repositories.row(checkout.repositoryId)?.name ?? root;
  return { id: checkout.repositoryId, name, checkoutId: checkout.id, root, git, archive, exclusively };
}

/** Its folder among those of one kind in the data folder. */
export function dataFolderOf(home: string, repository: Repository, kind: 'exports' | 'adapters'): string {
  return path.join(home, kind, `${path.basename(repository.name)}-${repository.id}`);
}
