import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { RunLog } from '../store/run-log.ts';
import { type Checks, createChecks } from '../workspace/checks/checks.ts';
import { giveBack } from '../workspace/runtime/environments/copy.ts';
import { openRuntime, type Runtime } from '../workspace/runtime/runtime.ts';
import { endStrays } from '../workspace/shell/descendants.ts';
import { Worktree } from '../workspace/worktree.ts';
import { checkCommandsOf, type Workspace } from './workspace.ts';

export interface Watch {
  log: RunLog;
  signal: AbortSignal;
}

export const NO_LOG: RunLog = {
  event: async () => {},
  startSpan() {
    const started = performance.now();
    return async () => Math.round(performance.now() - started);
  },
};

/** A workspace with one worktree, in which the repository's code can be run. */
export interface OpenWorkspace extends Workspace, Watch {
  worktree: Worktree;
  runtime: Runtime;
  checks: Checks;
  timeoutSeconds: number;
}

interface OpenOptions extends Watch {
  worktree: Worktree;
  /** The commit whose code is trusted. */
  base: string;
  timeoutSeconds?: number;
  /** Runs every check, whatever is known of it. */
  afresh?: boolean;
  /** Runs the set-up, even if an environment is kept. */
  setsUpAfresh?: boolean;
}

/** The runtime has to be closed before the worktree goes. */
export async function openWorktree(workspace: Workspace, given: OpenOptions): Promise<OpenWorkspace> {
  const { worktree, log, signal, timeoutSeconds = workspace.settings.limits.commandSeconds } = given;
  const options = { ...workspace, ...given, timeoutSeconds, home: workspace.cache.home };
  const commands = await checkCommandsOf(workspace);
  const runtime = await openRuntime({ ...options, commands });
  const checks = createChecks({ ...options, commands: runtime.commands, runtime });
  return { ...workspace, worktree, runtime, checks, timeoutSeconds, log, signal };
}

export interface Loan extends Pick<OpenOptions, 'signal' | 'afresh' | 'setsUpAfresh' | 'timeoutSeconds'> {
  /** Each kind of work has worktrees of its own, so that a flood of one does not hold up another. */
  pool: string;
  log?: RunLog;
}

const MOST_AT_ONCE = Math.min(Math.max(availableParallelism(), 2), 8);
const inUse = new Set<string>();

/** Lends a worktree at `base`. A pool's are numbered from 0, so that the next use clears what a killed one left. */
export function borrowWorktree<T>(
  workspace: Workspace & Loan,
  base: string,
  work: (open: OpenWorkspace) => Promise<T>,
): Promise<T> {
  const { cache, repository, pool, signal, log = NO_LOG } = workspace;

  async function lend(name: string): Promise<T> {
    const worktree = await Worktree.at(repository, cache.home, name);
    if (existsSync(worktree.stateFolder)) endStrays(worktree.root);
    const open = await openWorktree(workspace, { ...workspace, worktree, base, log });
    try {
      await worktree.create(base, base, 'borrowed');
      return await work(open);
    } finally {
      await open.runtime.close();
      await giveBack(worktree);
      await worktree.remove();
    }
  }

  async function lendAny() {
    let number = 0;
    while (inUse.has(`${pool}-${number}`)) number++;
    const place = `${pool}-${number}`;
    const name = `${place}-${repository.id}`;
    inUse.add(place);
    try {
      return await cache.exclusively(name, () => lend(name));
    } finally {
      inUse.delete(place);
    }
  }

  return cache.exclusively(`${pool}-slot`, lendAny, { slots: MOST_AT_ONCE, signal });
}
