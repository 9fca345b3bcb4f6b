import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../../workspace/git/repository.ts';

/** git holds the lock of a ref for a moment. One that stays this long has lost its process. */
const STALE_AFTER_MS = 2000;

/**
 * Clears what a git that was itself killed, as in a power cut, leaves in the repository: the locks of Burnish's own
 * refs, and a half-made record of the run's worktree. The locks of the user's refs and index are not ours to judge.
 */
export async function clearGitLeftovers(
  repository: Repository,
  { runId, keepsWorktree }: { runId: string; keepsWorktree: boolean },
): Promise<void> {
  const shared = await repository.git.text(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  const find = async (folder: string, name: RegExp) => {
    const files = await readdir(path.join(shared, folder)).catch(() => []);
    return files.filter((file) => name.test(file)).map((file) => path.join(shared, folder, file));
  };
  const locks = [
    ...(await find(`refs/burnish/${runId}`, /\.lock$/)),
    ...(await find('refs/heads/burnish', new RegExp(`^${runId}.*\\.lock$`))),
    ...(await find('refs/heads', new RegExp(`^burnish-${runId}.*\\.lock$`))),
    ...(await find('refs/notes', /^burnish\.lock$/)),
  ];
  const records = keepsWorktree ? [] : await find('worktrees', new RegExp(`^${runId}\\d*$`));
  if (locks.length + records.length === 0) return;

  await repository.exclusively(async () => {
    await Promise.all(locks.map(removeIfStale));
    for (const record of records) await rm(record, { recursive: true, force: true });
  });
}

async function removeIfStale(lock: string): Promise<void> {
  const madeAt = async () => (await stat(lock).catch(() => undefined))?.mtimeMs;
  const before = await madeAt();
  if (before === undefined) return;
  await sleep(Math.max(0, STALE_AFTER_MS - Math.max(0, Date.now() - before)));
  if ((await madeAt()) === before) await rm(lock, { force: true });
}
