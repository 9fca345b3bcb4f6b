// The warm worktrees of one synthesis, on one machine. They outlast its errands, since a cold one costs a set-up and a
// run of the whole suite, and a candidate only a few tests.
import { EventEmitter, setMaxListeners } from 'node:events';
import { until } from '../../../config/wait.ts';
import { borrowWorktree, type OpenWorkspace } from '../../../graph/worktrees.ts';
import type { Site } from '../../../jobs/fleet/ask.ts';
import type { Project } from '../../../jobs/project.ts';
import { openRunner, type Runner } from './runner.ts';

/** One call of `eval synth`, and the commit that it breaks. */
export interface LabKey {
  id: string;
  commit: string;
  tree: string;
}

/** By command, whether its tests pass on the original. */
export type Controls = Map<string, boolean>;

interface Use {
  signal: AbortSignal;
  run(runner: Runner): Promise<void>;
  fail(error: unknown): void;
}

/** A worker is not told that a synthesis has ended. It keeps a worktree for this long, and for three runs of the suite. */
const IDLE_MS = 60_000;

/** By checkout. A repository has one synthesis at a time. */
const labs = new Map<string, ReturnType<typeof openLab>>();

/** Lends a runner whose worktree is set up. It is a new one, that has run nothing, only if all the others are busy. */
export function inLab<T>(
  key: LabKey,
  site: Site,
  work: (runner: Runner, controls: Controls) => Promise<T>,
): Promise<T> {
  const { root } = site.project.repository;
  const known = labs.get(root);
  const lab = known?.id === key.id ? known : openLab(key);
  if (lab !== known) known?.retire();
  labs.set(root, lab);
  return lab.use(site, work);
}

/** Those of one checkout, or all, once nothing uses them. */
export async function closeLabs(project?: Project): Promise<void> {
  for (const [root, lab] of labs) {
    if (project && project.repository.root !== root) continue;
    labs.delete(root);
    await lab.close();
  }
}

function openLab({ id, commit, tree }: LabKey) {
  const [closed, wakeUps] = [new AbortController(), new EventEmitter()];
  setMaxListeners(0, wakeUps);
  const controls: Controls = new Map();
  const waiting: Use[] = [];
  const keepers = new Set<Promise<void>>();
  let busy = 0;
  let isRetired = false;

  /** There is one for each use. One that finds no worktree free waits, and another may take its use meanwhile. */
  function addKeepers(project: Project): void {
    while (keepers.size < waiting.length + busy) {
      const keeper = keepWorktree(project).then(() => {
        keepers.delete(keeper);
        addKeepers(project);
      });
      keepers.add(keeper);
    }
  }

  /** A use that fails or is cut short may have left anything behind, so the worktree goes with it. */
  async function keepWorktree(project: Project): Promise<void> {
    const cut = new AbortController();
    const signal = AbortSignal.any([closed.signal, cut.signal]);
    let current: Use | undefined;
    let runner: Runner | undefined;

    function take(): Use | undefined {
      current = waiting.shift();
      if (current) busy++;
      return current;
    }

    async function serve(open: OpenWorkspace): Promise<void> {
      for (let use = await nextUse(); use; use = await nextUse()) {
        const cutShort = () => cut.abort(use.signal.reason);
        use.signal.addEventListener('abort', cutShort);
        if (use.signal.aborted) cutShort();
        runner ??= await openRunner(open, tree);
        await use.run(runner);
        use.signal.removeEventListener('abort', cutShort);
        current = undefined;
        busy--;
      }
    }

    async function nextUse(): Promise<Use | undefined> {
      const leavesAt = performance.now() + IDLE_MS + 3 * (runner?.firstMs() ?? 0);
      await until(() => take() || isRetired || performance.now() > leavesAt, { signal, wakeUps, everyMs: 1000 });
      return current;
    }

    await borrowWorktree({ ...project, pool: `synth-${project.repository.id}`, signal }, commit, serve).catch(
      (error: unknown) => {
        const failed = current ?? (runner ? undefined : take());
        if (!failed) return;
        busy--;
        failed.fail(error);
      },
    );
  }

  return {
    id,

    use<T>({ project, signal }: Site, work: (runner: Runner, controls: Controls) => Promise<T>): Promise<T> {
      signal.throwIfAborted();
      const ended = new AbortController();
      const result = new Promise<T>((resolve, reject) => {
        const run = (runner: Runner) => work(runner, controls).then(resolve);
        const use = { signal, run, fail: reject };
        function leaveLine(): void {
          if (!waiting.includes(use)) return;
          waiting.splice(waiting.indexOf(use), 1);
          reject(signal.reason);
        }
        signal.addEventListener('abort', leaveLine, { signal: ended.signal });
        waiting.push(use);
      });
      addKeepers(project);
      wakeUps.emit('wake');
      return result.finally(() => ended.abort());
    },

    /** Its worktrees go as soon as they are idle, to make room for the next one's. */
    retire(): void {
      isRetired = true;
      wakeUps.emit('wake');
    },

    async close(): Promise<void> {
      closed.abort();
      await Promise.all(keepers);
    },
  };
}
