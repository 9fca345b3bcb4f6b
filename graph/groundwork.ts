// The set-up and the baseline take minutes, and the Coder needs neither to begin. Once they have worked for a
// repository, they are made behind it, in a borrowed worktree.
import { availableParallelism } from 'node:os';
import type { CheckResult } from '../shapes/check.ts';
import { treeOf } from '../workspace/git/refs.ts';
import { baselineOf, knownBaseline, likelyBaseline } from './judge/baseline.ts';
import { baselineFor } from './judge/merge-baseline.ts';
import type { Beside } from './judge/proven.ts';
import type { Change } from './judge/terms.ts';
import type { Workspace } from './workspace.ts';
import { borrowWorktree, type OpenWorkspace } from './worktrees.ts';

const WORTH_OVERLAP_MS = 1000;

export type Groundwork = ReturnType<typeof createGroundwork>;

interface Options {
  /** The commit whose code is trusted. */
  base: string;
  baselineScope: string;
  /** A set-up or a check that cannot run ends the rollout, wherever its Coder is. */
  onFault(error: unknown): void;
}

export function createGroundwork(workspace: Workspace, open: OpenWorkspace, { base, baselineScope, onFault }: Options) {
  const { cache, repository, checks, log } = open;
  const ended = new AbortController();
  const signal = AbortSignal.any([open.signal, ended.signal]);
  const loan = { ...workspace, pool: 'baseline', log, signal, timeoutSeconds: open.timeoutSeconds };
  const borrow = <T>(work: (other: OpenWorkspace) => Promise<T>) => borrowWorktree(loan, base, work);
  const behind = { ...open, signal, elsewhere: borrow };
  let underWay: Promise<unknown> = Promise.resolve();
  const { services = [], concurrency } = open.settings.checks ?? {};
  // Without the sandbox, two runs of a suite may want the same port or file.
  const isApart = open.runtime.isolation.kind === 'sandbox' && services.length === 0;
  const mayOverlap = isApart && !concurrency && availableParallelism() > 1;

  async function setUp(): Promise<void> {
    const isReady = async () => (await checks.setUpState()) === 'ready';
    if (await isReady()) return;
    const make = async () => (await isReady()) || borrow((other) => other.checks.followManifests());
    await cache.exclusively(`set-up-${repository.id}`, make, { signal });
  }

  return {
    /** Makes the environment for this base in a borrowed worktree, unless one is kept. */
    setUp,

    /** Whether this set-up and these checks have run before. */
    async isProven(tip: string): Promise<boolean> {
      const baseline = (await checks.cache.latest()) ?? (await knownBaseline(open, tip, baselineScope));
      return baseline !== undefined && (await checks.setUpState()) !== 'untried';
    },

    /** `tip` is the commit to measure. */
    async start(tip: string): Promise<void> {
      await checks.timeouts.follow(await likelyBaseline(open, tip, baselineScope));
      const ready = setUp();
      const baseline = ready.then(() => baselineOf(behind, tip, baselineScope));
      const report = (error: unknown) => signal.aborted || onFault(error);
      underWay = Promise.all([checks.provideBehind(ready).catch(report), baseline.catch(report)]);
    },

    /** Resolves when the change's own checks may begin, which can be before its baseline is known. */
    async baselineFor(change: Change): Promise<{ baseline: CheckResult[] | Promise<CheckResult[]> }> {
      const baseline = underWay.then(() => {
        signal.throwIfAborted();
        return baselineFor(mayOverlap ? behind : open, change, baselineScope);
      });
      underWay = baseline.catch(() => {});
      return { baseline: mayOverlap ? baseline : await baseline };
    },

    /** Undefined unless the tests of `change` have yet to run, and take long enough for other tests to hide behind. */
    async besideChecks({ from, to }: Change): Promise<Beside | undefined> {
      // A later commit's dependencies may have to be installed.
      if (!mayOverlap || from !== base) return undefined;
      const baseline = await likelyBaseline(open, base, baselineScope);
      if (!baseline.some(({ name, durationMs = 0 }) => name === 'test' && durationMs >= WORTH_OVERLAP_MS))
        return undefined;
      const isKnown = await checks.cache.passOf(await treeOf(repository.git, to), 'test');
      if (isKnown || (await checks.setUpState()) !== 'ready') return undefined;
      return (work, needless) =>
        borrowWorktree(
          { ...loan, pool: 'proven', signal: AbortSignal.any([signal, needless]) },
          base,
          async (other) => {
            await other.checks.timeouts.follow(baseline);
            return work(other);
          },
        );
    },

    async close(): Promise<void> {
      ended.abort();
      await underWay;
    },
  };
}
