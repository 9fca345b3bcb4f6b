import type { Git } from '../../../workspace/git/git.ts';
import { type Commit, readCommits } from './commits.ts';

/** One of the target's own commits: a state that the branch was in. */
export interface Step extends Commit {
  /** Itself, and for a merge the commits that came with it. */
  brought: Commit[];
}

export interface Mainline {
  /** Along first parents, oldest first. */
  steps: Step[];
  /** For every commit that the target holds, the step that brought it. */
  stepOf: Map<string, number>;
}

export async function readMainline(git: Git, tip: string): Promise<Mainline> {
  const commits = new Map((await readCommits(git, [tip])).map((commit) => [commit.sha, commit]));
  const steps: Step[] = [];
  for (let commit = commits.get(tip); commit; commit = commits.get(commit.parents[0] ?? ''))
    steps.push({ ...commit, brought: [] });
  steps.reverse();

  const stepOf = new Map<string, number>();
  for (const [index, step] of steps.entries()) {
    const waiting = [step.sha];
    for (const sha of waiting) {
      const commit = commits.get(sha);
      if (!commit || stepOf.has(sha)) continue;
      stepOf.set(sha, index);
      step.brought.push(commit);
      waiting.push(...commit.parents);
    }
  }
  return { steps, stepOf };
}

/**
 * A fast-forward leaves no commit to date it by. Gives, for a step, the latest that it can have come: when the reflog first
 * shows it on the target, or when a person's commit was made on top of it.
 */
export async function fastForwardTimes(git: Git, target: string, { steps, stepOf }: Mainline) {
  const log = await git.probe([
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--date=unix',
    '--format=%H %gd',
    '--end-of-options',
    target,
    '--',
  ]);
  const times = steps.map(() => Number.POSITIVE_INFINITY);
  for (const [, sha = '', seconds] of (log ?? '').matchAll(/^(\w+) .*\{(\d+)\}$/gm)) {
    const index = stepOf.get(sha);
    if (index !== undefined) times[index] = Math.min(times[index] ?? 0, Number(seconds) * 1000);
  }
  let bound = Number.POSITIVE_INFINITY;
  for (const [index, { time }] of [...steps.entries()].reverse()) {
    bound = Math.min(bound, times[index] ?? bound);
    times[index] = Number.isFinite(bound) ? Math.max(bound, time) : time;
    bound = Math.min(bound, time);
  }
  return times;
}
