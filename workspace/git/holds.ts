import { HASH } from './ask-once.ts';
import type { Git } from './git.ts';
import { outwaitingOtherGits } from './locks.ts';

/**
 * Refs that keep a worktree's commit and snapshots from the user's `git gc`, which cannot see its index.
 * Those that a crash leaves go with the worktree. A snapshot may hold a secret, so they lie directly under `refs/`:
 * like `refs/stash`, those are not sent by `git push --mirror`.
 */
export function createHolds(git: Git, name: string) {
  const prefix = `refs/burnish-${name}-held-`;
  const held = new Set<string>();

  async function update(commands: string | undefined): Promise<void> {
    if (commands) await outwaitingOtherGits(() => git.text(['update-ref', '--stdin'], { input: `${commands}\n` }));
  }

  return {
    /** Names that are no hashes, such as `HEAD`, need none. */
    async add(...names: string[]): Promise<void> {
      const hashes = [...new Set(names)].filter((hash) => HASH.test(hash) && !held.has(hash));
      await update(hashes.map((hash) => `update ${prefix}${hash} ${hash}`).join('\n'));
      for (const hash of hashes) held.add(hash);
    },

    async release(): Promise<void> {
      held.clear();
      await update(await git.probe(['for-each-ref', '--format=delete %(refname)', `${prefix}*`]));
    },
  };
}
