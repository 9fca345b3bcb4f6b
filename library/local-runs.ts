import type { Context } from '../app/context.ts';
import { getDiff, getOverview } from '../app/runs/changes.ts';
import { followRun, getRun, getTrace, listRuns } from '../app/runs/read.ts';
import { Problem } from '../config/problem.ts';
import { closedObject, validate } from '../config/validation.ts';
import { FeatureRequest, IdempotencyKey, UserMessage } from '../features/requests/shapes.ts';
import { createWorker } from '../jobs/worker.ts';
import type { Run } from '../shapes/run.ts';
import type { FollowOptions, SendOptions } from './burnish.ts';
import type { Lifetime } from './lifetime.ts';
import type { FullRuns } from './runs.ts';

/** Reading runs needs none of these. */
const requests = () => import('../app/runs/requests.ts');

const Sending = closedObject({ idempotencyKey: IdempotencyKey.optional() });
const reserved = (sending: SendOptions = {}) => ({ ...validate(Sending, sending, 'Invalid options'), reserve: true });

/** Runs that are submitted, continued or waited for here are carried out by this process. */
export function localRuns(context: Context, { during, closing }: Lifetime, concurrency?: number): FullRuns {
  const worker = createWorker({ concurrency, signal: closing });
  /** The last job for each run. Nobody awaits it, so what breaks it off is kept for those who follow the run. */
  const jobs = new Map<string, { done?: Promise<void>; fault: AbortController }>();

  function jobFor(id: string) {
    const job = jobs.get(id) ?? { fault: new AbortController() };
    jobs.set(id, job);
    return job;
  }

  async function carryOut(id: string, earlier?: Promise<void>, leave = closing): Promise<void> {
    const { carryOutRun } = await requests();
    await earlier;
    await worker.add((slot) =>
      carryOutRun.run({ id, slot: { ...slot, leave: AbortSignal.any([slot.leave, leave]) } }, context),
    );
  }

  /** A run that is being seen through is taken on once more afterwards, since it may have only just stopped. */
  function takenOn(run: Run, leave?: AbortSignal): Run {
    const job = jobFor(run.id);
    if (job.fault.signal.aborted) job.fault = new AbortController();
    job.done = during(() => carryOut(run.id, job.done, leave)).catch((error: unknown) => job.fault.abort(error));
    return run;
  }

  async function* events(id: string, { after, signal }: FollowOptions = {}) {
    const broken = AbortSignal.any([closing, jobFor(id).fault.signal]);
    const ended = signal ? AbortSignal.any([broken, signal]) : broken;
    for await (const batch of await withRun(id, () => followRun.run({ id, after }, { ...context, signal: ended }))) {
      for (const event of batch) if (!ended.aborted) yield event;
    }
    broken.throwIfAborted();
  }

  function withRun<T>(id: string, work: () => Promise<T>): Promise<T> {
    return during(async () => {
      if (typeof id === 'string') return work();
      throw new Problem('invalid', "Give a run's id, as in `(await submit(…)).id`.");
    });
  }

  const get = (id: string) => withRun(id, () => getRun.run({ id }, context));

  return {
    submit: (given, sending) =>
      during(async () => {
        const written = typeof given === 'string' ? { prompt: given } : given;
        const request = validate(FeatureRequest, written, 'Invalid request');
        const { submitRequest } = await requests();
        return takenOn(await submitRequest.run({ ...request, ...reserved(sending) }, context));
      }),

    message: (id, given, sending) =>
      withRun(id, async () => {
        const message = validate(UserMessage, typeof given === 'string' ? { text: given } : given, 'Invalid message');
        const { sendMessage } = await requests();
        return takenOn(await sendMessage.run({ id, ...message, ...reserved(sending) }, context));
      }),

    verdict: (id, given) =>
      withRun(id, async () => {
        const { giveVerdict, Verdict } = await import('../app/learning/rewards.ts');
        return giveVerdict.run({ id, ...validate(Verdict, given, 'Invalid verdict') }, { ...context, signal: closing });
      }),

    async wait(id) {
      takenOn(await get(id));
      for await (const _ of events(id, { after: Number.MAX_SAFE_INTEGER }));
      const { sendDeliveries } = await requests();
      // The caller's next step may be to close, which would break off a pull request or a callback.
      await during(() => sendDeliveries.run({ id }, { ...context, signal: closing }));
      return get(id);
    },

    async *watch(id, following) {
      const job = jobFor(id);
      if (!job.done) takenOn(await get(id), following.signal);
      yield* events(id, following);
      await job.done;
      job.fault.signal.throwIfAborted();
    },

    get,
    events,
    cancel: (id) => withRun(id, async () => (await requests()).cancelRun.run({ id }, context)),
    list: (limit) => listRuns.run({ limit }, context),
    overview: (id) => getOverview.run({ id }, context),
    diff: (id) => getDiff.run({ id }, context),
    trace: async (id) => (await getTrace.run({ id }, context)).spans,
  };
}
