import { readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../../config/problem.ts';
import { closeRollout } from '../../graph/rollout.ts';
import type { Store } from '../../store/store.ts';
import { Worktree } from '../../workspace/worktree.ts';
import { checkoutOfRun } from '../checkout.ts';
import type { Host } from '../project.ts';
import { openProject } from '../project.ts';
import { rolloutRecord } from '../record.ts';
import { asRival, specOf } from '../spec.ts';
import { sweepCopies } from './copies.ts';

/** Held while the worktrees of a run at rest are cleared, since no owner guards them then. */
export const SWEEPING = 'sweep';

/** Nothing says whose a temporary file is, but none is in use for this long. */
const ABANDONED_AFTER_MS = 3_600_000;

/** Clears what dead processes have left behind. A run that is still under way is left to its next owner. */
export async function sweep(host: Host): Promise<void> {
  const { store } = host;
  const report = (error: unknown) => console.error(`Not all leftovers could be cleared. ${messageOf(error)}`);
  for (const name of await worktreeNames(store)) {
    await store.exclusively(SWEEPING, () => sweepWorktree(host, name)).catch(report);
  }
  await sweepFiles(store).catch(report);
}

/** A worktree's state is beside it, under its name with an ending. */
export async function worktreeNames({ home }: Store): Promise<Set<string>> {
  const entries = await readdir(path.join(home, 'worktrees')).catch(() => []);
  return new Set(entries.map((entry) => entry.replace(/\..*/, '')));
}

async function sweepWorktree(host: Host, name: string): Promise<void> {
  const { store } = host;
  const [runId = ''] = name.split('-');
  // A folder that no run accounts for is not Burnish's to delete.
  if (await store.runs.isUnderWay(runId).catch(() => true)) return;
  await closeRollouts(host, runId);
  // What is left is that of a rival which has lost.
  await (await Worktree.at(await checkoutOfRun(store, runId), store.home, name)).remove();
}

/** Keeps the work, and clears away the worktrees, that a run's dead owner has left. */
export async function closeRollouts(host: Host, runId: string): Promise<void> {
  const { store } = host;
  const { root } = await checkoutOfRun(store, runId);
  const project = await openProject(host, root, await store.runs.settings(runId));
  const spec = await specOf(project, runId);
  const rivals = await store.rivals.of(runId);
  const isOpen = rivals.length > 0 && !rivals.some(({ isChosen }) => isChosen);
  for (const own of isOpen ? rivals.map((rival) => asRival(spec, rival)) : [spec]) {
    await closeRollout(own, { record: rolloutRecord(project, own), workspace: project });
  }
}

async function sweepFiles(store: Store): Promise<void> {
  await sweepCopies(store);
  store.owners.forgetDead();
  await removeAbandoned(store.home, /^token\.[\da-f-]{36}$/);
  await removeAbandoned(tmpdir(), /^burnish-index-\w{6}$/);
}

async function removeAbandoned(folder: string, name: RegExp): Promise<void> {
  for (const entry of (await readdir(folder).catch(() => [])).filter((file) => name.test(file))) {
    const file = path.join(folder, entry);
    const found = await stat(file).catch(() => undefined);
    if (!found || found.uid !== process.getuid?.() || Date.now() - found.mtimeMs < ABANDONED_AFTER_MS) continue;
    await rm(file, { recursive: true, force: true });
  }
}
