// A run on a worker: the same rollouts as on one machine, with the record at the other end of a channel.

import { existsSync } from 'node:fs';
import { MemorySaver } from '@langchain/langgraph';
import { Problem } from '../../../config/problem.ts';
import { requireRoom } from '../../../config/storage-faults.ts';
import type { SavedFiles } from '../../../graph/record.ts';
import type { Means } from '../../../graph/rollout.ts';
import { stopAfter } from '../../../graph/stop.ts';
import type { Workspace } from '../../../graph/workspace.ts';
import type { RolloutSpec } from '../../../shapes/spec.ts';
import type { Archive } from '../../../workspace/git/archive/archive.ts';
import { objectsBeyond } from '../../../workspace/git/transfer.ts';
import { giveBack } from '../../../workspace/runtime/environments/copy.ts';
import { endStrays } from '../../../workspace/shell/descendants.ts';
import { Worktree } from '../../../workspace/worktree.ts';
import type { Project } from '../../project.ts';
import { worktreeNames } from '../../recovery/sweep.ts';
import { runRollouts } from '../../rivals.ts';
import type { Slot } from '../../worker.ts';
import type { Mirrored } from '../mirror/mirrors.ts';
import type { RunCalls } from '../protocol.ts';
import { type Channel, remote } from './channel.ts';

export interface Place extends Mirrored, Pick<Slot, 'borrow'> {
  channel: Channel;
  /** Aborts with SHUTDOWN or CANCELLATION. */
  signal: AbortSignal;
}

const LARGEST_COMMIT_MB = 250;
/** A streaming model makes ten of these a second. */
const TOKENS_LINGER_MS = 300;
/** How long a reading of the spending may wait for its use. */
const FRESH_MS = 250;

export async function carryRun(spec: RolloutSpec, place: Place): Promise<void> {
  const { project, channel, signal, borrow } = place;
  const run = remote<RunCalls>((method, args) => channel.call({ method, args }));
  const sent = new Set<string>();

  async function sendCommit(commit: string): Promise<void> {
    if (sent.has(commit)) return;
    await place.sendLargeFiles();
    const objects = await objectsBeyond(project.repository.git, commit, `${commit}^@`);
    if (objects.length * 0.75 > LARGEST_COMMIT_MB * 1024 * 1024) {
      throw new Problem(
        'too-large',
        `A worker sends commits of up to ${LARGEST_COMMIT_MB} MB. Keep large files out of the change, or in Git LFS.`,
      );
    }
    await run.addObjects(objects);
    sent.add(commit);
  }

  const nothing = async () => {};
  const archive: Archive = {
    async keep(named) {
      for (const { ref, commit } of named) {
        await sendCommit(commit);
        if (ref) await run.keepCommit(ref, commit);
      }
    },
    provide: place.provide,
    catchUp: nothing,
    reconcile: nothing,
  };
  // Another worker may have had the run since this one last did, so no checkpoint outlives its claim.
  const checkpoints = new MemorySaver();
  const cache = { ...project.cache, checkpointer: async () => checkpoints };
  const workspace = { ...project, cache, repository: { ...project.repository, archive } };
  const meansOf = (own: RolloutSpec) => rolloutMeans(own, { ...place, workspace, sendCommit });

  try {
    await clearWorktrees(project, spec.runId);
    const stop = await runRollouts({ spec, record: run, meansOf, signal, borrow }).catch((error: unknown) =>
      stopAfter(error, signal, [project.store.home]),
    );
    await run.stop(stop);
  } finally {
    await clearWorktrees(project, spec.runId).catch(console.error);
  }
}

/**
 * A message is stored while the next thing happens, but only one at a time, and a tool's result only with the files
 * that it left. So the record always holds a point that the rollout was really at, and a step waits for no upload.
 */
function rolloutMeans(
  { candidate, isRival }: RolloutSpec,
  place: Place & { workspace: Workspace; sendCommit(commit: string): Promise<void> },
): Means {
  const { channel, workspace, signal } = place;
  const seat = { candidate, isRival };
  const post = (method: keyof RunCalls, args: unknown[], lingerMs?: number) =>
    channel.post({ method, args, seat }, lingerMs);
  const atOnce = remote<RunCalls>((method, args) => channel.call({ method, args, seat }));
  let edited: Promise<SavedFiles | undefined> | undefined;
  let appended: Promise<unknown> = Promise.resolve();
  let goesOn = false;
  let ahead: { spending: ReturnType<RunCalls['spending']>; at: number } | undefined;
  const inOrder = remote<RunCalls>((method, args) => appended.then(() => channel.call({ method, args, seat })));

  const record = remote<RunCalls>((method, args) => Reflect.get(inOrder, method)(...args), {
    // These have nothing to do with the message that is on its way.
    messages() {
      const messages = atOnce.messages();
      // The model is asked next, and one request serves both readings.
      ahead = goesOn ? { spending: atOnce.spending(), at: performance.now() } : undefined;
      ahead?.spending.catch(() => {});
      goesOn = false;
      return messages;
    },
    spending() {
      const early = ahead && performance.now() - ahead.at < FRESH_MS ? ahead.spending : undefined;
      ahead = undefined;
      return early ?? atOnce.spending();
    },
    switches: atOnce.switches,
    event: async (event) => post('event', [event], event.type === 'token' ? TOKENS_LINGER_MS : undefined),

    async append(...args) {
      const [files, before] = [edited, appended];
      edited = undefined;
      goesOn = args[1].role === 'tool' && !args[1].ends;
      appended = Promise.all([files, before]).then(([saved]) => {
        if (saved) post('saveFiles', [saved]);
        post('append', args);
      });
      appended.catch(() => {});
      await (files ? before : appended);
    },
    async span(span) {
      ahead = undefined;
      if (span.kind !== 'model') requireRoom(workspace.cache.home);
      await appended;
      post('span', [span]);
    },
    async saveFiles(files) {
      await place.sendLargeFiles();
      await inOrder.saveFiles(files);
    },
    async submitAttempt(attempt) {
      await place.sendCommit(attempt.commit);
      return inOrder.submitAttempt(attempt);
    },
    async otherRuns() {
      const others = await inOrder.otherRuns();
      await place.compareWith({
        commits: others.flatMap(({ base, commit, work }) => [base, commit ?? [], work ?? []].flat()),
        branches: others.flatMap(({ branch }) => branch ?? []),
      });
      return others;
    },
  });

  const onEdit: Means['onEdit'] = (files) => {
    edited = files.then((saved) => saved && place.sendLargeFiles().then(() => saved));
    edited.catch(() => {});
  };
  // Any call in order will do: it is answered once the Coder's reply is stored, and only under the newest claim.
  return { record, workspace, signal, onEdit, beforeEffect: inOrder.switches };
}

/** The record has all that they held. */
async function clearWorktrees({ store, repository }: Project, runId: string): Promise<void> {
  for (const name of await worktreeNames(store)) {
    if (!name.startsWith(runId)) continue;
    const worktree = await Worktree.at(repository, store.home, name);
    if (existsSync(worktree.stateFolder)) endStrays(worktree.root);
    await giveBack(worktree).catch(() => {});
    await worktree.remove();
  }
}
