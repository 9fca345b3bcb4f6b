// The commits of a mirror, each fetched when a job first needs it.
import type { Git } from '../../../workspace/git/git.ts';
import { createTurns, outwaitingOtherGits } from '../../../workspace/git/locks.ts';
import { areWhole, wholeAmong } from '../../../workspace/git/presence.ts';
import { toLines } from '../../../workspace/git/quoting.ts';
import { missingIn, WITHOUT_NEGOTIATION } from '../../../workspace/git/setup/origin.ts';
import type { GitState } from './git-state.ts';
import { fetchLargeFiles } from './large-files.ts';
import { type Link, untilAborted } from './link.ts';
import type { CheckoutOrder } from './order.ts';
import type { Holdings, Question } from './serve.ts';
import { fetchSubmodules } from './submodules.ts';

/** One job's use of a mirror. */
export interface Visit {
  link: Link;
  order: CheckoutOrder;
}

export type Stay = Visit & { state: GitState };

const MOST_REMEMBERED = 10_000;

export async function updateRefs(git: Git, commands: string[]): Promise<void> {
  if (commands.length === 0) return;
  await outwaitingOtherGits(() => git.text(['update-ref', '--no-deref', '--stdin'], { input: toLines(commands) }));
}

export function createCommits(git: Git, gitDir: string) {
  const inTurn = createTurns();
  /** Those that are here with their history. */
  const whole = new Set<string>();
  /** Those that have all that a worktree needs too, and likewise the commits of submodules. */
  const furnished = new Set<string>();
  const branchTips = new Map<string, string | undefined>();

  function forget(): void {
    for (const known of [whole, furnished, branchTips]) known.clear();
  }

  async function fetch({ link, state: { partial } }: Stay, objects: string[], more: string[] = []): Promise<void> {
    const options = ['--update-shallow', ...(partial ? [`--filter=${partial.filter}`] : []), ...more];
    await link.fetch(git, objects, { remote: partial?.remote, options });
    for (const object of objects) whole.add(object);
  }

  /** Only a partial clone lacks any. */
  async function fetchFiles({ link, state: { partial } }: Stay, commit: string): Promise<void> {
    // A missing tree hides the files that it holds, so those take a second round.
    for (let round = 0; partial && round < 2; round++) {
      const missing = await missingIn(git, commit);
      if (missing.length === 0) return;
      if (round === 0) await link.ask('holdings', { commits: [commit], withFiles: true } satisfies Question);
      await link.fetch(git.with(WITHOUT_NEGOTIATION), missing, {
        remote: partial.remote,
        options: ['--filter=blob:none'],
      });
    }
  }

  /** Gives the tips of those of `branches` that the coordinator has. */
  async function fetchLacking(stay: Stay, commits: string[], branches: string[] = []): Promise<Holdings['branches']> {
    if (whole.size > MOST_REMEMBERED) forget();
    const unknown = () => commits.filter((commit) => !whole.has(commit));
    if (unknown().length > 0 && (await areWhole(git, unknown()))) for (const commit of commits) whole.add(commit);
    if (unknown().length === 0 && branches.length === 0) return {};
    const held = await stay.link.ask<Holdings>('holdings', { commits: unknown(), branches } satisfies Question);
    await fetch(
      stay,
      [...held.commits, ...Object.values(held.branches)].filter((commit) => !whole.has(commit)),
    );
    return held.branches;
  }

  async function furnish(stay: Stay, commit: string): Promise<void> {
    const { link, order, state } = stay;
    await fetchFiles(stay, commit);
    const hasFiles =
      !order.hasLargeFiles || (await fetchLargeFiles(link, { git, gitDir, config: state.config }, commit));
    const hasModules = !order.hasSubmodules || (await fetchSubmodules(link, { gitDir, commit, furnished }));
    if (hasFiles && hasModules) furnished.add(commit);
  }

  return {
    fetch,
    fetchFiles,
    forget,

    /** Makes them ready to be checked out. */
    async provide(stay: Stay, commits: string[]): Promise<void> {
      const needsMore = stay.state.partial || stay.order.hasLargeFiles || stay.order.hasSubmodules;
      const due = () => commits.filter((commit) => !(needsMore ? furnished : whole).has(commit));
      if (due().length === 0) return;
      const work = inTurn(async () => {
        await fetchLacking(stay, due());
        if (!needsMore) return;
        // What the coordinator lacks may have been made or unpacked here.
        const own = await wholeAmong(
          git,
          commits.filter((commit) => !whole.has(commit)),
        );
        for (const commit of due()) if (whole.has(commit) || own.has(commit)) await furnish(stay, commit);
      });
      await untilAborted(work, stay.link.signal);
    },

    /** `branches` are runs' branches, by their full names. */
    async compareWith(stay: Stay, { commits, branches }: { commits: string[]; branches: string[] }): Promise<void> {
      const work = inTurn(async () => {
        const fresh = commits.filter((commit) => !whole.has(commit));
        const tips = await fetchLacking(stay, commits, branches);
        for (const commit of fresh) if (whole.has(commit)) await fetchFiles(stay, commit);
        const moved = branches.filter((name) => !branchTips.has(name) || branchTips.get(name) !== tips[name]);
        await updateRefs(
          git,
          moved.map((name) => (tips[name] ? `update ${name} ${tips[name]}` : `delete ${name}`)),
        );
        for (const name of moved) branchTips.set(name, tips[name]);
      });
      await untilAborted(work, stay.link.signal);
    },
  };
}
