// What the owner of a run does with it: from the claim, through its rollouts, to the stop on record.
import { Problem } from '../config/problem.ts';
import type { Settings } from '../config/settings.ts';
import { loadSettings } from '../config/settings-file.ts';
import { until } from '../config/wait.ts';
import { CANCELLATION, SHUTDOWN, stopAfter } from '../graph/stop.ts';
import { tryFetch } from '../graph/workspace.ts';
import type { Stop } from '../shapes/run.ts';
import type { RolloutSpec } from '../shapes/spec.ts';
import type { Store } from '../store/store.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { findCommit, resolveCommit } from '../workspace/git/refs.ts';
import { checkoutOfRun } from './checkout.ts';
import { type Host, openProject, type Project } from './project.ts';
import { rolloutRecord } from './record.ts';
import { closeRollouts, SWEEPING } from './recovery/sweep.ts';
import { runRollouts } from './rivals.ts';
import { rivalsRecord } from './rivals-record.ts';
import { specOf } from './spec.ts';
import type { Slot } from './worker.ts';

/** Called just before a run's stop is stored. It returns a function to call just after. */
export type BeforeStop = (store: Store, runId: string, stop: Stop) => Promise<() => Promise<void>>;

export interface Execution extends Partial<Slot> {
  beforeStop?: BeforeStop;
  /** Called once the run's base is fixed, and again whenever it is resumed. */
  beforeRollout?(project: Project, runId: string): Promise<void>;
}

const REREAD_SETTINGS_MS = 1000;

/**
 * Takes a run that this process has claimed to its next stop.
 * After a StorageFault the run is as a crash would have left it, and still this process's: call again to go on.
 */
export async function executeRun(host: Host, { id }: RunRow, execution: Execution = {}): Promise<void> {
  const { store } = host;
  const { leave, borrow = () => undefined, standAside } = execution;
  const stop = await whileWatched(store, id, leave, async (signal) => {
    try {
      // A sweep that found the run at rest a moment ago finishes first.
      await store.exclusively(SWEEPING, async () => {});
      const { root } = await checkoutOfRun(store, id);
      const settings =
        (await store.runs.settings(id)) ?? (await mendedSettings(store, id, { root, signal, standAside }));
      const project = await openProject(host, root, settings);
      const spec = await startRun(project, id, execution);
      const meansOf = (own: RolloutSpec) => ({ record: rolloutRecord(project, own), workspace: project, signal });
      return await runRollouts({ spec, record: rivalsRecord(store, spec), meansOf, signal, borrow });
    } catch (error) {
      if (signal.reason === SHUTDOWN) return undefined;
      return stopAfter(error, signal, [store.home, (await store.runs.get(id)).repo]);
    }
  });
  await (stop ? releaseRun(host, id, stop, execution) : store.queue.leave(id));
}

/** Settles what the run stands on. It is safe to call again for a run that resumes. */
export async function startRun(project: Project, runId: string, { beforeRollout }: Execution): Promise<RolloutSpec> {
  await fixBase(project, runId);
  await beforeRollout?.(project, runId);
  return specOf(project, runId);
}

export async function releaseRun(host: Host, runId: string, stop: Stop, { beforeStop }: Execution): Promise<void> {
  const { store } = host;
  // A run that stops with no worktree has its newest work in saved files. Should they stay, its next round takes them up.
  if (await store.savedFiles.hasAny(runId)) await closeRollouts(host, runId).catch(console.error);
  const afterStop = await beforeStop?.(store, runId, stop);
  await store.queue.release(runId, stop);
  await afterStop?.();
}

/** Gives `work` a signal that aborts when the process leaves, or when any process asks for the run to be cancelled. */
async function whileWatched<T>(
  store: Store,
  runId: string,
  leave: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const ended = new AbortController();
  const onLeave = () => controller.abort(SHUTDOWN);
  if (leave?.aborted) onLeave();
  leave?.addEventListener('abort', onLeave, { signal: ended.signal });

  async function look(): Promise<boolean> {
    // A failed read is tried again, and the run's own reads will report a lasting fault.
    const run = await store.runs.row(runId).catch(() => undefined);
    if (run?.cancelRequested) controller.abort(CANCELLATION);
    return controller.signal.aborted;
  }
  if (!(await look())) void until(look, { signal: ended.signal });
  return work(controller.signal).finally(() => ended.abort());
}

/** A run that was stored without settings reads them now. A slip in burnish.json holds it up, and does not fail it. */
async function mendedSettings(
  store: Store,
  runId: string,
  { root, signal, standAside = (waiting) => waiting }: Execution & { root: string; signal: AbortSignal },
): Promise<Settings> {
  const read = () =>
    loadSettings(root).catch((error: unknown) => (error instanceof Problem ? error : Promise.reject(error)));
  const isMended = async () => !((await read()) instanceof Problem);
  while (true) {
    const found = await read();
    if (!(found instanceof Problem)) return found;
    await store.events.add(runId, { type: 'warning', text: `${found.message} The run then goes on by itself.` });
    await standAside(until(isMended, { signal, everyMs: REREAD_SETTINGS_MS }));
    signal.throwIfAborted();
  }
}

/** A run that waited in the queue starts from the target as it is now. From then on only `refresh` or a follow-up moves its base. */
async function fixBase(project: Project, runId: string): Promise<void> {
  const { store, repository } = project;
  const { base: provisional, target } = await store.runs.row(runId);
  if (!target && (await store.events.ofTypes(runId, ['prepared'])).length > 0) return;
  const warn = (text: string) => store.events.add(runId, { type: 'warning', text });

  for (const text of target ? await tryFetch(project, target) : []) await warn(text);
  const base = target ? await resolveCommit(repository.git, target) : provisional;
  await store.runs.update(runId, { base, target: null });
  if (target && repository.checkoutId) await store.repositories.note(repository.checkoutId, { tip: base });
  await store.events.add(runId, { type: 'prepared', base, target });

  if (!target || (await findCommit(repository.git, 'HEAD')) === base) return;
  if (Number(await repository.git.probe(['rev-list', '--count', `${base}..HEAD`])) > 0) {
    await warn(
      `The checkout has commits that ${target} lacks, and this run does not see them. To build on them, give HEAD as the base.`,
    );
  }
}
