// One job on a worker, from its order to its end, or until it is lost or handed back.

import { messageOf, Problem } from '../../../config/problem.ts';
import { storageFaultIn } from '../../../config/storage-faults.ts';
import { pause } from '../../../config/wait.ts';
import { CANCELLATION, failure, SHUTDOWN } from '../../../graph/stop.ts';
import type { Slot } from '../../worker.ts';
import type { Errand } from '../ask.ts';
import type { createMirrors, Mirrored } from '../mirror/mirrors.ts';
import { type Answer, type Batch, type Order, toFault, WRITES } from '../protocol.ts';
import { openChannel, remote } from './channel.ts';
import { type Link, outlasting } from './link.ts';
import { carryRun } from './run.ts';

export type AnyErrand = Errand<never, unknown, never>;

interface Tools extends Pick<Slot, 'leave' | 'borrow'> {
  /** Ends the job as far as BullMQ knows. */
  freeSlot(): void;
  link: Link;
  mirrors: ReturnType<typeof createMirrors>;
  errands: AnyErrand[];
}

export type Hold = ReturnType<typeof holdJob>;

/** For the last calls of a worker that is stopping, whose coordinator may be away. */
const LEAVING_MS = 2000;
/** So that a worker with a full disk does not take the job straight back. */
const REST_AFTER_FAULT_MS = 5000;

export function holdJob(id: string, order: Order, { link, mirrors, errands, leave, borrow, freeSlot }: Tools) {
  const path = `/jobs/${id}/${order.claim}`;
  const [lost, cancelled, ended] = [new AbortController(), new AbortController(), new AbortController()];
  const left = new AbortController();
  const lose = () => lost.abort(SHUTDOWN);
  const cancel = () => cancelled.abort(CANCELLATION);
  function onLeave(): void {
    left.abort(SHUTDOWN);
    setTimeout(lose, LEAVING_MS).unref();
  }
  if (leave.aborted) onLeave();
  leave.addEventListener('abort', onLeave, { signal: ended.signal });
  if ('spec' in order && order.isCancelled) cancel();
  const leaving = AbortSignal.any([lost.signal, left.signal]);
  const signal = AbortSignal.any([leaving, cancelled.signal]);

  let stored = 0;

  async function send(batch: Batch): Promise<Answer[]> {
    try {
      const answers = await link.ask<Answer[]>(`${path}/calls`, { ...batch, stored }, lost.signal);
      const lastWrite = batch.calls.findLastIndex(({ method }) => WRITES.has(method));
      if (lastWrite >= 0) stored = batch.first + lastWrite + 1;
      return answers;
    } catch (error) {
      const isExpected = lost.signal.aborted || (error instanceof Problem && error.kind === 'conflict');
      if (!isExpected) console.error(`A job is given up. ${messageOf(error)}`);
      // No later write may be stored without these.
      lose();
      throw SHUTDOWN;
    }
  }

  const channel = openChannel(send);
  const call = (method: string, args: unknown[] = []) => channel.call({ method, args });
  const opened: Mirrored[] = [];

  async function mirror(name: string, commits: string[]): Promise<Mirrored | undefined> {
    const project = order.projects[name];
    if (!project) return undefined;
    const options = { url: `${link.url}${path}/projects/${name}`, token: link.token, commits, signal: leaving };
    const mirrored = await outlasting(() => mirrors.open(project, options), leaving);
    opened.push(mirrored);
    return {
      ...mirrored,
      provide: (more) => outlasting(() => mirrored.provide(more), leaving),
      compareWith: (others) => outlasting(() => mirrored.compareWith(others), leaving),
      sendLargeFiles: () => outlasting(mirrored.sendLargeFiles, leaving),
    };
  }

  async function carryOut(): Promise<void> {
    const source = await mirror('source', order.commits);
    const own = await mirror('project', source ? [] : order.commits);
    if (!own) throw new Error('The order names no project.');
    if ('spec' in order) return carryRun(order.spec, { ...own, channel, signal, borrow });

    const errand = errands.find(({ name }) => name === order.errand);
    if (!errand) throw new Error(`There is no errand ${order.errand}.`);
    const settle = () => call('settle').then(freeSlot);
    const site = { project: own.project, source: (source ?? own).project, signal, settle };
    const output = await errand.run(order.input as never, { ...site, calls: remote(call) as never });
    await call('end', [{ output }]);
  }

  async function report(error: unknown): Promise<unknown> {
    const fault = storageFaultIn(error);
    if (fault) console.error(`A job is handed back. ${fault.message}`);
    if (fault || leaving.aborted) return call('leave').then(() => fault && pause(REST_AFTER_FAULT_MS, leave));
    return 'spec' in order ? call('stop', [failure(error)]) : call('end', [{ problem: toFault(error) }]);
  }

  const done = carryOut()
    .catch(report)
    .catch((error: unknown) => error === SHUTDOWN || console.error(error))
    .then(async () => {
      ended.abort();
      for (const mirrored of opened) await mirrored.close().catch(console.error);
    });

  return {
    id,
    claim: order.claim,
    runId: 'spec' in order ? order.spec.runId : undefined,
    isCancelled: () => cancelled.signal.aborted,
    isLost: () => lost.signal.aborted,
    cancel,
    lose,
    done,
  };
}
