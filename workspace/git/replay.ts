import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Problem } from '../../config/problem.ts';
import { removeAll } from './files/folders.ts';
import { type Git, splitRecords } from './git.ts';
import { resolveCommit } from './refs.ts';
import type { Repository } from './repository.ts';
import { frozenAttributes } from './setup/attributes.ts';
import { fetchMissing, readOrigin } from './setup/origin.ts';
import { initPrivateGit, privateGit } from './setup/private-git.ts';

/** The new commits come oldest first, one for each of the old, even if it now changes nothing. */
export type Replay = { status: 'replayed'; commits: string[] } | { status: 'conflict'; files: string[] };

/**
 * Replays the commits `base..tip` on `onto`, with their messages and authors. No ref moves. It works in a scratch
 * folder, where only git's built-in merge drivers exist, as `onto` chooses them.
 */
export async function replayCommits(
  { git, root }: Repository,
  range: { base: string; tip: string; onto: string },
): Promise<Replay> {
  const onto = await resolveCommit(git, range.onto);
  const steps = await stepsBetween(git, range);
  const origin = await readOrigin(git, root);
  for (const commit of new Set([onto, ...steps.flat()])) await fetchMissing(origin, commit);

  const stateFolder = await mkdtemp(path.join(tmpdir(), 'burnish-replay-'));
  try {
    const place = { stateFolder, root: path.join(stateFolder, 'files') };
    await mkdir(place.root);
    await initPrivateGit(origin, place, { head: onto, attributes: await frozenAttributes(origin, onto, ['merge']) });
    const scratch = privateGit(origin, place);
    await scratch.text(['read-tree', '--reset', '-u', onto]);

    const commits: string[] = [];
    for (const [commit] of steps) {
      const files = await pick(scratch, commit);
      if (files.length > 0) return { status: 'conflict', files };
      const tree = await scratch.text(['write-tree']);
      commits.push(await recommit(git, { like: commit, tree, parent: commits.at(-1) ?? onto }));
    }
    return { status: 'replayed', commits };
  } finally {
    await removeAll(stateFolder);
  }
}

/** Each commit with its parent. */
async function stepsBetween(git: Git, { base, tip }: { base: string; tip: string }): Promise<[string, string][]> {
  const listed = await git.text(['rev-list', '--reverse', '--parents', '--end-of-options', `${base}..${tip}`, '--']);
  return listed
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [commit = '', parent, ...others] = line.split(' ');
      if (parent && others.length === 0) return [commit, parent];
      throw new Problem(
        'conflict',
        `${commit.slice(0, 7)} does not have exactly one parent. Rebase this branch by hand.`,
      );
    });
}

/** Merges a commit's change into the index, and returns the files that conflict. */
async function pick(scratch: Git, commit: string): Promise<string[]> {
  try {
    await scratch.text(['cherry-pick', '--no-commit', commit]);
    return [];
  } catch (error) {
    const unmerged = splitRecords(await scratch.text(['ls-files', '-z', '--unmerged']));
    if (unmerged.length === 0) throw error;
    return [...new Set(unmerged.map((record) => record.slice(record.indexOf('\t') + 1)))];
  }
}

async function recommit(
  git: Git,
  { like, tree, parent }: { like: string; tree: string; parent: string },
): Promise<string> {
  const described = await git.text(['rev-list', '--max-count=1', '--format=%x00%an%x00%ae%x00%aI%x00%B', like, '--']);
  const [, GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE, input] = described.split('\0');
  return git.text(['commit-tree', tree, '-p', parent], {
    input,
    env: { GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE },
  });
}
