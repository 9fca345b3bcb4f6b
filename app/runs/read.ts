import { z } from 'zod';
import type { NumberedEvent } from '../../shapes/event.ts';
import { Run, Status } from '../../shapes/run.ts';
import { Span } from '../../shapes/span.ts';
import type { Store } from '../../store/store.ts';
import { defineOperation } from '../operation.ts';
import { ById, pageOf, pageQuery } from '../schemas.ts';

export const listRuns = defineOperation({
  name: 'listRuns',
  input: pageQuery({
    status: Status.optional(),
    result: Status.optional().describe('`succeeded` keeps every run that has delivered'),
    search: z
      .string()
      .trim()
      .max(500)
      .optional()
      .describe("Words that the request or the run's id must all hold, in any letter case"),
  }),
  output: pageOf(Run),
  run: async (query, { store, listing }) => store.runs.list(await listing(query)),
});

export const getRun = defineOperation({
  name: 'getRun',
  input: ById,
  output: Run,
  run: ({ id }, { findRun }) => findRun(id),
});

/** A run's events until it stops or the signal fires, with those that one look has found together. */
export const followRun = defineOperation({
  name: 'followRun',
  input: ById.extend({ after: z.string().regex(/^\d*$/, 'must be the id of an event.').transform(Number).optional() }),
  output: z.custom<AsyncIterable<NumberedEvent[]>>(),
  async run({ id, after = 0 }, { store, requireRun, signal }) {
    await requireRun(id);
    return eventsAfter(store, id, after, signal);
  },
});

async function* eventsAfter(store: Store, runId: string, after: number, signal: AbortSignal) {
  for await (const _ of store.events.watch(runId, signal)) {
    // Asked first: a status and its event are stored together, so a run at rest has no event still to come.
    const isUnderWay = await store.runs.isUnderWay(runId);
    const events = await store.events.after(runId, after);
    after = events.at(-1)?.id ?? after;
    if (events.length > 0) yield events;
    if (!isUnderWay) return;
  }
}

/** The run once it has come to a stop, or as it is when the signal fires. */
export const waitForRun = defineOperation({
  name: 'waitForRun',
  input: ById,
  output: Run,
  async run({ id }, scope) {
    for await (const _ of await followRun.run({ id, after: Number.MAX_SAFE_INTEGER }, scope));
    return scope.store.runs.get(id);
  },
});

export const getTrace = defineOperation({
  name: 'getTrace',
  input: ById,
  output: z.object({ spans: z.array(Span) }),
  async run({ id }, { store, requireRun }) {
    await requireRun(id);
    return { spans: await store.spans.of(id) };
  },
});
