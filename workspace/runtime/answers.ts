// What the sandbox keeps from work in a task's copy, beside the folders of the repository that it was made from.
import path from 'node:path';
import type { Repository } from '../git/repository.ts';
import { cachesOf } from '../paths.ts';
import { gatherDependencyBuilds } from '../sandbox/dependency-builds.ts';
import type { Answers } from '../sandbox/sandbox.ts';
import type { Worktree } from '../worktree.ts';
import { presentIn } from './concealed.ts';
import { inventoryFileOf } from './inventory.ts';
import { ownPackagesOf, releasesIn, releasesInstalled } from './releases.ts';

interface Options {
  home: string;
  repository: Repository;
  worktree: Worktree;
  base: string;
}

/** Undefined for a repository that is no copy. */
export async function answersAround({ home, repository, worktree, base }: Options): Promise<Answers | undefined> {
  const { git, id, source } = repository;
  if (!source) return undefined;
  const own = await ownPackagesOf(git, base);
  const builds = path.join(cachesOf(home, id), 'dependency-builds');
  if (own.go.length > 0) {
    const sources = [cachesOf(home, source.checkout.id), cachesOf(home, id)];
    await gatherDependencyBuilds({ sources, to: builds, marks: [path.dirname(worktree.root), ...own.go] });
  }

  const installed = releasesInstalled(inventoryFileOf(worktree), own);
  let elsewhere: string[] | undefined;
  return {
    builds,
    releases(places) {
      elsewhere ??= releasesIn(places, own);
      return [...elsewhere, ...presentIn(worktree.root, installed())];
    },
  };
}
