import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import {
  isRestricted,
  ownKey,
  permitMessage,
  permitRequest,
  requireOwnRun,
} from '../../features/requests/permissions.ts';
import * as requests from '../../features/requests/requests.ts';
import { FeatureRequest, IdempotencyKey, UserMessage } from '../../features/requests/shapes.ts';
import type { Slot } from '../../jobs/worker.ts';
import { Run } from '../../shapes/run.ts';
import { defineOperation } from '../operation.ts';
import { ById } from '../schemas.ts';

/** Keeps other processes off the run, for a caller that will carry it out itself. */
const reserve = z.boolean().optional();

export const submitRequest = defineOperation({
  name: 'submitRequest',
  input: closedObject({
    ...FeatureRequest.shape,
    idempotencyKey: IdempotencyKey.optional().describe('A repeat returns the first run'),
    reserve,
  }),
  output: Run,
  async run({ idempotencyKey: key, reserve, ...request }, { store, server, caller, maker, project }) {
    const idempotencyKey = ownKey(caller, key);
    const capacity = server?.capacity;
    // `enqueue` checks this again. Checking it first spares a flood of requests the work of reading the repository.
    if (capacity) await store.queue.requirePlace(capacity, idempotencyKey);
    const opened = await project(request.repo);
    await permitRequest(caller, opened, request);
    return requests.submitRequest(opened, request, { idempotencyKey, reserve, capacity, createdBy: maker() });
  },
});

export const sendMessage = defineOperation({
  name: 'sendMessage',
  input: closedObject({
    ...ById.shape,
    ...UserMessage.shape,
    idempotencyKey: IdempotencyKey.optional().describe('A repeat sends nothing, and returns the run as it is now'),
    reserve,
  }),
  output: Run,
  async run({ id, idempotencyKey, reserve, ...message }, { store, caller, maker, projectOfRun }) {
    const project = await projectOfRun(id);
    const permitted = await permitMessage(caller, store, id, message);
    // A correction reaches everyone's runs at once, so it takes an admin's word.
    const authorship = isRestricted(caller) ? { said: null } : { createdBy: maker() };
    return requests.sendMessage(project, id, permitted, {
      idempotencyKey: ownKey(caller, idempotencyKey),
      reserve,
      ...authorship,
    });
  },
});

export const cancelRun = defineOperation({
  name: 'cancelRun',
  input: ById,
  output: Run,
  async run({ id }, { store, caller, requireRun }) {
    await requireRun(id);
    await requireOwnRun(caller, store, id);
    return requests.cancelRun(store, id);
  },
});

/** A job for a worker of the caller's. If another process has the run, this only waits for it. */
export const carryOutRun = defineOperation({
  name: 'carryOutRun',
  input: ById.extend({
    slot: z.custom<Slot>(),
    mostAtOnce: z
      .number()
      .int()
      .positive()
      .optional()
      .describe('Of the runs that give it, in all processes on the data'),
  }),
  output: z.void(),
  async run({ id, slot, mostAtOnce }, { store, env, signal }) {
    const { seeThrough } = await import('../../features/requests/see-through.ts');
    const work = () => seeThrough({ store, env }, id, slot);
    await (mostAtOnce ? store.exclusively('carry-out', work, { slots: mostAtOnce, signal }) : work());
  },
});

/** Sends what is to go out now that a run has stopped. */
export const sendDeliveries = defineOperation({
  name: 'sendDeliveries',
  input: ById,
  output: z.void(),
  async run({ id }, { store, env, signal }) {
    const { sendAfterRun } = await import('../../features/delivery/due.ts');
    await sendAfterRun({ store, env }, id, signal);
  },
});
