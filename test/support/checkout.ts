// For tests that shape a user's checkout with plain git before Burnish sees it.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { gitIn } from '../../workspace/git/git.ts';
import { outwaitingOtherGits } from '../../workspace/git/locks.ts';
import { Worktree } from '../../workspace/worktree.ts';
import { scratch } from './repository.ts';

export const opened = (root) => ({ id: 1, root, git: gitIn(root), exclusively: outwaitingOtherGits });

/** Sets variables of this process until the test ends. */
export function useEnv(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, String(value));
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A run's worktree of the checkout at `root`, with a shell in it that stands for the Coder's commands. */
export async function worktreeOf(root, ...commits) {
  const repository = opened(root);
  const worktree = await Worktree.at(repository, scratch(), 'run');
  const [commit = 'HEAD', base] = commits;
  await worktree.create(commit, base);
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return {
    worktree,
    sh: (command) => execFileSync('sh', ['-ec', command], { cwd: worktree.root, env, encoding: 'utf8', stdio: 'pipe' }),
    read: (file) => readFileSync(path.join(worktree.root, file), 'utf8'),
    has: (file) => existsSync(path.join(worktree.root, file)),
    committed: async (file) =>
      String(await repository.git.bytes(['cat-file', 'blob', `${await worktree.snapshot()}:${file}`])),
    async changes() {
      const status = await repository.git.text(['diff-tree', '-r', '--name-status', commit, await worktree.snapshot()]);
      return status.replaceAll('\t', ' ').split('\n').filter(Boolean);
    },
  };
}

export function addSubmodule(parent, child, folder) {
  const allowed = ['-c', 'protocol.file.allow=always'];
  parent.git(...allowed, 'submodule', '--quiet', 'add', child.root, folder);
  parent.git(...allowed, 'submodule', '--quiet', 'update', '--init', '--recursive');
  return parent.commit({}, `Add ${folder}`);
}
