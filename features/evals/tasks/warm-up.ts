import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { Problem } from '../../../config/problem.ts';
import { writeWhole } from '../../../config/text-file.ts';
import { DAY_MS } from '../../../config/time.ts';
import type { Workspace } from '../../../graph/workspace.ts';
import { borrowWorktree } from '../../../graph/worktrees.ts';
import { listFiles } from '../../../workspace/git/trees.ts';
import { cachesOf, entryAt } from '../../../workspace/paths.ts';

/**
 * Only the checks of a base may fill Go's shared build cache, and grading runs none. So once a day they are run for
 * that alone. Otherwise `go vet` would go through the standard library for every answer.
 */
export async function warmUpBuilds(workspace: Workspace, base: string, signal: AbortSignal): Promise<void> {
  const { cache, repository } = workspace;
  const stamp = path.join(cachesOf(cache.home, repository.id), 'warmed-up');
  const isWarm = () => Date.now() - (entryAt(stamp)?.mtimeMs ?? 0) < DAY_MS;
  if (isWarm() || !(await listFiles(repository.git, base)).some((file) => path.basename(file.path) === 'go.mod'))
    return;

  async function warmUp(): Promise<void> {
    if (isWarm()) return;
    await borrowWorktree({ ...workspace, pool: 'baseline', signal }, base, ({ checks }) => checks.runAll('base', base));
    signal.throwIfAborted();
    await mkdir(path.dirname(stamp), { recursive: true });
    await writeWhole(stamp, '');
  }

  await cache.exclusively(`warm-up-${repository.id}`, warmUp, { signal }).catch((error: unknown) => {
    // Whoever needs the checks meets their fault again, and knows how to report it.
    if (!(error instanceof Problem)) throw error;
  });
}
