import { z } from 'zod';
import { Attempt } from './attempt.ts';
import { Delivery, PullRequest } from './delivery.ts';
import { Enrolment } from './evals/experiment.ts';
import { Maker } from './maker.ts';
import { Outcome } from './outcome.ts';

export const Status = z.enum([
  'queued',
  'running',
  'needs_human',
  'succeeded',
  'answered',
  'budget_exhausted',
  'failed',
  'cancelled',
]);
export type Status = z.infer<typeof Status>;

export function isUnderWay(status: Status): boolean {
  return status === 'queued' || status === 'running';
}

/** It did what was asked, or rightly found nothing to do. */
export function endedWell(status: Status): boolean {
  return status === 'succeeded' || status === 'answered';
}

const STATUS_BY_CAUSE = {
  accepted: 'succeeded',
  'no-change': 'answered',
  question: 'needs_human',
  approval: 'needs_human',
  'no-progress': 'needs_human',
  attempts: 'budget_exhausted',
  steps: 'budget_exhausted',
  minutes: 'budget_exhausted',
  tokens: 'budget_exhausted',
  cost: 'budget_exhausted',
  'daily-cap': 'budget_exhausted',
  error: 'failed',
  crashes: 'failed',
  cancelled: 'cancelled',
} as const satisfies Record<string, Status>;

export const Cause = z.enum(Object.keys(STATUS_BY_CAUSE) as (keyof typeof STATUS_BY_CAUSE)[]);
export type Cause = z.infer<typeof Cause>;

/** How a run or a rollout came to rest. Code goes by `cause`. `reason` tells people what to do next, unless it ended well. */
export const Stop = z.object({
  status: Status.exclude(['queued', 'running']),
  cause: Cause,
  reason: z.string().nullable(),
});

export type Stop = z.infer<typeof Stop> & {
  /** What it waits for. That is put to the user only when the run pauses for it, so a message answers one thing. */
  asks?: { type: 'question'; text: string } | { type: 'approval'; state: 'asked'; callId: string; command: string };
};

export function stopFor(cause: Cause, reason: string | null = null): Stop {
  return { status: STATUS_BY_CAUSE[cause], cause, reason };
}

export const CANCELLED = stopFor(
  'cancelled',
  'The run was cancelled. The work so far is kept: send a message to continue it.',
);

/** What a request, or a later message, may turn on or off for its run. */
export interface Switches {
  allowLostTests: boolean;
  allowCheckChanges: boolean;
  debug: boolean;
}

export interface AcceptanceFile {
  path: string;
  content: string;
}

export const Usage = z.object({
  inputTokens: z.number().int().describe('Cached tokens included'),
  cachedTokens: z.number().int(),
  outputTokens: z.number().int(),
  costUsd: z.number().nullable().describe('The cost of the calls with a known price; null when there are none'),
  costEstimated: z.boolean().optional().describe("A model that is not listed was given its family's price"),
  toolCalls: z.number().int(),
  outsideTurns: z
    .number()
    .int()
    .optional()
    .describe('Turns of another agent as the Coder. The other figures leave them out'),
});
export type Usage = z.infer<typeof Usage>;

export const Run = z
  .object({
    id: z.string(),
    repo: z.string().describe("The path of the repository's checkout"),
    status: Status.describe('Of its latest work, which may be a follow-up'),
    result: Status.describe('What it counts as: `succeeded` once it has delivered, and until then its status'),
    cause: Cause.nullable().describe('Why it stopped, as a word; null while it is under way'),
    reason: z.string().nullable(),
    answer: z
      .string()
      .nullable()
      .describe(
        'Why nothing needed to change: for an `answered` run, or for the last follow-up of one that has succeeded',
      ),
    prompt: z.string(),
    base: z.string(),
    branch: z.string().nullable().describe('Null until an attempt is delivered'),
    commit: z.string().nullable(),
    work: z.string().nullable().describe('A commit that holds the undelivered work of a stopped run'),
    candidates: z.number().int().describe('How many Coders try the request'),
    candidate: z.number().int().describe('The one that has asked something, or in the end the one that was chosen'),
    attempts: z.array(Attempt),
    reward: z.number().nullable().describe('Its settled reward, or until people have decided, what its work earned'),
    recalledLessons: z.array(z.string()).describe('The ids of the lessons that the Coder was given'),
    experiment: Enrolment.nullable().describe("The experiment that chose the Coder's profile, if one did"),
    usage: Usage,
    pullRequest: PullRequest.nullable().describe('Its newest on GitHub'),
    deliveries: z.array(Delivery).describe('Its pushes, pull requests, comments and callbacks, oldest first'),
    outcome: Outcome.describe('What happened after delivery, as far as it has been recorded'),
    createdBy: Maker,
    createdAt: z.string(),
    updatedAt: z.string(),
  })
  .meta({ id: 'Run' });
export type Run = z.infer<typeof Run>;
