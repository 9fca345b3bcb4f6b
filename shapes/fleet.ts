import { z } from 'zod';
import type { ProblemKind } from '../config/problem.ts';

export const JobKind = z.enum(['run', 'grading', 'proof', 'episode', 'advice']);
export type JobKind = z.infer<typeof JobKind>;

/** As BullMQ reads them: the lowest goes first. */
export const PRIORITY = { people: 1, training: 2 } as const;

/** A dead worker's job is free again soon after. A busy one has to renew its locks within half. */
export const LOCK_SECONDS = 15;

export const FleetWorker = z
  .object({
    id: z.string().describe('New at each start'),
    name: z.string(),
    token: z.string().describe('The name of its token'),
    concurrency: z.int(),
    state: z.enum(['working', 'draining', 'silent']).describe('A `silent` one has lost touch with the coordinator'),
    repos: z.array(
      z.object({
        repo: z.string(),
        refusal: z.string().nullable().describe('What it lacks for this repository; null if it takes its runs'),
        takesErrands: z.boolean().describe('Gradings, proofs and episodes, which need no model'),
      }),
    ),
    jobs: z.array(z.object({ id: z.string(), kind: JobKind, runId: z.string().nullable() })),
    joinedAt: z.string(),
    seenAt: z.string(),
  })
  .meta({ id: 'Worker' });
export type FleetWorker = z.infer<typeof FleetWorker>;

export const QueueDepth = z
  .object({ repo: z.string(), kind: JobKind, waiting: z.int(), held: z.int().describe('By workers') })
  .meta({ id: 'QueueDepth' });
export type QueueDepth = z.infer<typeof QueueDepth>;

/** How a job that is no run has ended. */
export type JobResult = { output: unknown } | { problem: { kind: ProblemKind; message: string } };
