// The calls that a worker makes under its claim. They reach that one job, and nothing else.

import { Problem } from '../../../config/problem.ts';
import { requireRoom, storageFaultIn } from '../../../config/storage-faults.ts';
import { SHUTDOWN } from '../../../graph/stop.ts';
import type { RolloutSpec } from '../../../shapes/spec.ts';
import type { Claim } from '../../../store/tables/fleet/jobs.ts';
import { keepRef } from '../../../workspace/git/refs.ts';
import { addObjects } from '../../../workspace/git/transfer.ts';
import { releaseRun } from '../../execute.ts';
import type { Project } from '../../project.ts';
import { rolloutRecord } from '../../record.ts';
import { rivalsRecord } from '../../rivals-record.ts';
import { awaited } from '../ask.ts';
import { type Answer, type Batch, type Call, type RunCalls, type Seat, toFault, WRITES } from '../protocol.ts';
import { type Desk, endErrand, type RunHooks } from './orders.ts';

export type Answering = (batch: Batch) => Promise<Answer[]>;

/** Throws if the claim has been lost, or the disk takes no writes. The worker then sends the whole batch again. */
export function answering(held: Claim, { projects: { project }, spec }: Desk, hooks: RunHooks): Answering {
  const { fleetJobs, home } = project.store;
  const leave = async () => void (await fleetJobs.free(held, { isOrphan: false }));
  const seats = new Map<string, object>();
  let newest = -1;

  function methodsFor(seat?: Seat): object {
    if (!spec) {
      const end = (answer: Answer) => endErrand(project, held.id, answer);
      return { ...awaited.get(held.id)?.calls, end, leave, settle: () => fleetJobs.settle(held.id) };
    }
    const key = JSON.stringify(seat ?? null);
    const methods = seats.get(key) ?? { ...runCalls(project, { ...spec, ...seat }, hooks), leave };
    seats.set(key, methods);
    return methods;
  }

  async function make({ method, args, seat }: Call): Promise<unknown> {
    const methods = methodsFor(seat);
    if (!Object.hasOwn(methods, method)) throw new Problem('invalid', `This job has no call "${method}".`);
    return Reflect.get(methods, method)(...args);
  }

  async function toAnswer(made: PromiseSettledResult<unknown>): Promise<Answer> {
    if (made.status === 'fulfilled') return { output: made.value };
    if (made.reason === SHUTDOWN) {
      // The run's meter has reached its cap.
      await fleetJobs.withdraw(held.id);
      fleetJobs.requireHeld(held);
    }
    if (storageFaultIn(made.reason)) throw made.reason;
    return { problem: toFault(made.reason) };
  }

  /** The writes that come next go in one transaction. */
  async function settle(calls: Call[], first: number): Promise<PromiseSettledResult<unknown>[]> {
    const others = calls.findIndex(({ method }) => !WRITES.has(method));
    if (others === 0) {
      fleetJobs.requireHeld(held);
      return Promise.allSettled(calls.slice(0, 1).map(make));
    }
    const writes = (others < 0 ? calls : calls.slice(0, others)).map((call) => () => make(call));
    requireRoom(home, project.repository.root);
    const made = await fleetJobs.write(held, first, writes);
    const stored = { status: 'fulfilled', value: undefined } as const;
    return [...writes.slice(made.length).map(() => stored), ...made];
  }

  return async ({ first, calls, stored = 0 }) => {
    // A request that its worker had given up may still arrive, when a network is mended.
    if (first < newest) throw new Problem('invalid', 'These calls have been answered before.');
    // A power cut or a restored backup has taken writes back. The job goes on from what is left, under a new claim.
    if (newest < 0 && fleetJobs.requireHeld(held).written < stored) await fleetJobs.free(held, { isOrphan: true });
    newest = first;
    const answers: Answer[] = [];
    while (answers.length < calls.length) {
      for (const made of await settle(calls.slice(answers.length), first + answers.length)) {
        answers.push(await toAnswer(made));
      }
    }
    return answers;
  };
}

function runCalls(project: Project, spec: RolloutSpec, hooks: RunHooks): RunCalls {
  const { store, repository } = project;
  return {
    ...rolloutRecord(project, spec),
    ...rivalsRecord(store, spec),
    ...(!spec.learns && { editLessons: () => Promise.reject(new Problem('forbidden', 'This run teaches nothing.')) }),
    addObjects: (objects) => addObjects(repository.git, objects),
    async keepCommit(ref, commit) {
      const [, name, runId] = /^refs\/burnish\/((\w+)\/[\w-]+)$/.exec(ref) ?? [];
      if (!name || runId !== spec.runId || !/^[\da-f]+$/.test(commit)) {
        throw new Problem('forbidden', `${ref} is not a ref of run ${spec.runId}.`);
      }
      await keepRef(repository, name, commit);
    },
    stop: (stop) => releaseRun(project, spec.runId, stop, hooks),
  };
}
