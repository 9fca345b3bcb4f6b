// One Coder's try at one request, from its worktree's making to its removal.

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { openSession, type Session } from '../agents/loop/session.ts';
import { type McpServers, mcpServers } from '../agents/tools/mcp/servers.ts';
import { type ProjectFiles, projectFiles } from '../agents/tools/project-files.ts';
import { messageOf } from '../config/problem.ts';
import { type Memory, openMemory } from '../memory/memory.ts';
import type { Stop } from '../shapes/run.ts';
import type { RolloutSpec } from '../shapes/spec.ts';
import { clearStaleLocks, outwaitOrphanedGit } from '../workspace/git/after-crash.ts';
import { giveBack } from '../workspace/runtime/environments/copy.ts';
import { ownPackagesOf, releaseMatcher } from '../workspace/runtime/releases.ts';
import { endStrays } from '../workspace/shell/descendants.ts';
import { Worktree } from '../workspace/worktree.ts';
import { createGroundwork, type Groundwork } from './groundwork.ts';
import { type LastNode, runPipeline } from './pipeline.ts';
import type { RolloutRecord, SavedFiles } from './record.ts';
import { filePacker, restoreSaved } from './saved-files.ts';
import { SHUTDOWN, stopAfter, throwStorageFault } from './stop.ts';
import { keepWork } from './work.ts';
import type { Workspace } from './workspace.ts';
import { type OpenWorkspace, openWorktree } from './worktrees.ts';

/** What a rollout is given beside its spec. */
export interface Means extends Pick<Session, 'beforeEffect'> {
  record: RolloutRecord;
  workspace: Workspace;
  /** Aborts with SHUTDOWN or CANCELLATION. */
  signal: AbortSignal;
  /** Where the worktree may be lost: hears of the files as soon as a call may have changed them, ahead of its result. */
  onEdit?(files: Promise<SavedFiles | undefined>): void;
}

/** What every node gets. */
export interface Rollout extends OpenWorkspace {
  spec: RolloutSpec;
  record: RolloutRecord;
  session: Session;
  /** See `Terms.baselineScope`. */
  baselineScope: string;
  groundwork: Groundwork;
  memory: Memory;
  files: ProjectFiles;
  mcp: McpServers;
}

/** The few files of an attempt are indexed at once, and are not worth an event. */
const MANY_FILES = 200;

/**
 * Takes a rollout to its stop, keeps its work, and clears its worktree away.
 * If this throws, the rollout is as a crash would have left it: call again to go on.
 */
export async function runRollout(spec: RolloutSpec, means: Means): Promise<Stop> {
  const stop = await advance(spec, means, spec.isRival ? 'review' : 'deliver');
  if (!stop) throw new Error('The pipeline ended without saying why.');
  return stop;
}

/** Goes only as far as the Coder's briefing, and leaves the worktree to go on in. Gives a stop if it did not get there. */
export function briefRollout(spec: RolloutSpec, means: Means): Promise<Stop | null> {
  return advance(spec, means, 'recall');
}

/** Keeps the work, and clears away the worktree, that a dead owner has left of a rollout which is not to go on now. */
export async function closeRollout(spec: RolloutSpec, means: Omit<Means, 'signal'>): Promise<void> {
  const worktree = await worktreeOf(spec, means.workspace);
  if (!existsSync(worktree.stateFolder) && !existsSync(worktree.root) && !(await means.record.savedFiles())) return;
  await recover(spec, means.workspace, worktree);
  await clearAway(spec, means, worktree);
}

async function advance(spec: RolloutSpec, means: Means, last: LastNode): Promise<Stop | null> {
  const { record, workspace, signal } = means;
  const fault = new AbortController();
  const folders = [workspace.cache.home, workspace.repository.root];
  const worktree = await worktreeOf(spec, workspace);
  let stop: Stop | null;
  try {
    await recover(spec, workspace, worktree);
    // The chosen rival needs no worktree to be remembered and delivered, but reading a baseline leaves a note here.
    if (spec.chosen) await mkdir(worktree.stateFolder, { recursive: true });
    const rollout = await openRollout(spec, means, { worktree, fault });
    stop = await runPipeline(rollout, last).finally(() => closeParts(rollout));
  } catch (error) {
    // Its next owner will not have this worktree.
    const isHandedBack = signal.reason === SHUTDOWN && means.onEdit && worktree.isReady;
    const files = isHandedBack && (await filePacker({ ...workspace, spec, record, worktree })());
    if (files) await record.saveFiles(files);
    stop = stopAfter(fault.signal.reason ?? error, signal, folders);
  }
  if (!stop) return null;

  await clearAway(spec, means, worktree).catch((error: unknown) => {
    throwStorageFault(error, folders);
    return record.event({ type: 'warning', text: `The worktree stays at ${worktree.root}. ${messageOf(error)}` });
  });
  return stop;
}

/** A service that will not stop does not change how the rollout ended. */
export async function closeParts({ groundwork, runtime, mcp }: Rollout): Promise<void> {
  await Promise.all([groundwork, runtime, mcp].map((part) => part.close().catch(console.error)));
}

interface Place {
  worktree: Worktree;
  /** Is aborted by what fails behind the Coder. */
  fault: AbortController;
  /** Resolves when the packages are there for the file tools to read. */
  installed?(open: OpenWorkspace): Promise<unknown>;
}

export async function openRollout(
  spec: RolloutSpec,
  { record, workspace, onEdit, beforeEffect, ...means }: Means,
  { worktree, fault, installed = ({ checks }) => checks.arrived() }: Place,
): Promise<Rollout> {
  const signal = AbortSignal.any([means.signal, fault.signal]);
  const baselineScope = `${spec.runId}:${spec.round}`;
  const { env, secrets, scrub, isHidden, repository } = workspace;
  const session = await openSession(spec, { record, env, secrets, signal });
  const { log } = session;
  const packFiles = filePacker({ spec, record, repository, worktree });
  session.beforeEffect = beforeEffect;
  session.afterEdit = onEdit && (() => onEdit(packFiles()));
  const timeoutSeconds = spec.limits.commandSeconds;
  const open = await openWorktree(workspace, { worktree, base: spec.base, timeoutSeconds, log, signal });
  const onProgress = (done: number, total: number) => {
    if (total >= MANY_FILES) log.event({ type: 'indexing', done, total }).catch(console.error);
  };
  const releases = repository.source && releaseMatcher(await ownPackagesOf(repository.git, spec.base));
  const servers = spec.mcp ? spec.settings.mcpServers : {};

  return {
    ...open,
    spec,
    record,
    session,
    baselineScope,
    groundwork: createGroundwork(workspace, open, {
      base: spec.base,
      baselineScope,
      onFault: (error) => fault.abort(error),
    }),
    memory: await openMemory({ ...workspace, signal, onProgress }),
    files: projectFiles({ worktree, isHidden, releases, signal, installed: () => installed(open) }),
    mcp: mcpServers(servers, { owner: worktree.root, cwd: repository.root, env, scrub, signal }),
  };
}

function worktreeOf(spec: RolloutSpec, { repository, cache }: Workspace): Promise<Worktree> {
  return Worktree.at(repository, cache.home, spec.worktree);
}

/** Makes a worktree safe to work in, however its last owner ended. */
async function recover({ runId }: RolloutSpec, { repository, cache }: Workspace, worktree: Worktree): Promise<void> {
  if (existsSync(worktree.stateFolder)) {
    endStrays(worktree.root);
    await outwaitOrphanedGit(cache.home, [repository.root, worktree.root]);
  }
  await clearStaleLocks(repository, runId);
  await worktree.recover();
}

/** The work is committed before its files go, so a crash between the two loses nothing. */
async function clearAway(spec: RolloutSpec, { record, workspace }: Omit<Means, 'signal'>, worktree: Worktree) {
  const work = { ...workspace, spec, record, worktree };
  if (!worktree.isReady) await restoreSaved(work);
  if (worktree.isReady) await keepWork(work);
  await giveBack(worktree);
  await worktree.remove();
}
