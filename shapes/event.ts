import { z } from 'zod';
import { abridge } from '../config/abridge.ts';
import { ALL_ROLES } from '../config/models.ts';
import { Attempt, Place } from './attempt.ts';
import { Footing } from './footing.ts';
import { Cause, Status, Stop } from './run.ts';
import { ErrorClass } from './span.ts';

const agent = z.enum(ALL_ROLES);
const lessons = z.array(z.object({ id: z.string(), text: z.string() }));

/** Rivals work side by side, so their events interleave. */
const candidate = z.number().int().optional().describe('Which rival it comes from');

const MOST_FINDINGS = 50;

export const AbridgedAttempt = z.object({
  attempt: Attempt,
  omitted: z
    .record(z.string(), z.number().int())
    .optional()
    .describe(`For each of its lists that is cut at ${MOST_FINDINGS}, how many it lacks. The run has them all`),
});

export function abridgeAttempt(attempt: Attempt): z.infer<typeof AbridgedAttempt> {
  const { duplicates, unmerged, lostTests, frozenChanges, violations, review } = attempt;
  const ofReview = { dismissed: review?.dismissed ?? [], dismissedViolations: review?.dismissedViolations ?? [] };
  const lists = { duplicates, unmerged, lostTests, frozenChanges, violations, ...ofReview };
  const { kept, ...rest } = abridge(lists, MOST_FINDINGS);
  const { dismissed, dismissedViolations, ...findings } = kept;
  const cutReview = review && { ...review, dismissed, ...(review.dismissedViolations && { dismissedViolations }) };
  return { attempt: { ...attempt, ...findings, review: cutReview }, ...rest };
}

const CandidateEnd = z.object({
  type: z.literal('candidate'),
  candidate: z.number().int().describe('The rival that has ended'),
  candidates: z.number().int(),
  round: z.number().int().describe('From 1; a message that continues a stopped run starts the next'),
  stop: Stop,
  work: z.string().nullable().describe('A commit that holds its files'),
  steps: z.number().int().describe('How many it took in this round'),
});
export type CandidateEnd = z.infer<typeof CandidateEnd>;

const CiFailure = z.object({
  type: z.literal('ci'),
  commit: z.string().describe("The head of the run's pull request, on which checks have failed"),
  checks: z.array(z.string()).describe('The names of the first few'),
  text: z.string().describe('Their logs, masked and cut'),
  round: z
    .number()
    .int()
    .optional()
    .describe('The round that it starts, with the budgets that the last one left. Absent if there were none left'),
});
export type CiFailure = z.infer<typeof CiFailure>;

export const RunEvent = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('status'), status: Status, cause: Cause.optional(), reason: z.string().nullable() }),
    z.object({ type: z.literal('node'), candidate, node: z.string() }),
    z.object({ type: z.literal('prepared'), base: z.string(), target: z.string().nullable() }),
    z.object({ type: z.literal('indexing'), done: z.number().int(), total: z.number().int() }),
    z.object({
      type: z.literal('recalled'),
      rules: z.array(z.string()),
      lessons,
      helpers: z.array(Place),
      entries: z
        .array(z.object({ path: z.string(), text: z.string() }))
        .optional()
        .describe("From the team's documents"),
      files: z.array(z.string()).optional().describe('Those that the request will probably touch'),
      precedents: z.array(z.object({ commit: z.string(), subject: z.string() })).optional(),
      conventions: z.array(z.string()).optional().describe('Where they come from'),
      omitted: z
        .object({
          entries: z.number().int(),
          lessons: z.number().int(),
          corrections: lessons.optional().describe('Those of the lessons that a person wrote, corrected or pinned'),
        })
        .optional()
        .describe('Relevant, but over the budget'),
    }),
    z.object({
      type: z.literal('rules'),
      candidate,
      paths: z.array(z.string()).describe('The scoped rules whose files the Coder has just touched'),
    }),
    z.object({
      type: z.literal('lessons'),
      candidate,
      lessons: lessons.describe('Those whose files the Coder has just touched'),
      omitted: lessons.describe('The corrections among those that did not fit'),
    }),
    z.object({
      type: z.literal('companions'),
      candidate,
      files: z.array(z.string()).describe('They nearly always change with what the Coder changed, and it was told so'),
    }),
    z.object({
      type: z.literal('token'),
      candidate,
      agent,
      text: z.string().describe('More of a reply that is under way, and may yet fail'),
      offset: z.number().int().describe('How many characters of this reply came before; 0 starts a new one'),
    }),
    z.object({ type: z.literal('said'), candidate, agent, text: z.string() }),
    z.object({
      type: z.literal('compacted'),
      candidate,
      agent,
      fromTokens: z.number().int(),
      toTokens: z.number().int(),
    }),
    z.object({ type: z.literal('escalated'), candidate, model: z.string() }),
    z.object({ type: z.literal('debugging'), candidate, cause: z.enum(['request', 'repeated failure']) }),
    z.object({
      type: z.literal('tool'),
      candidate,
      agent,
      name: z.string(),
      subject: z.string(),
      errorClass: ErrorClass.nullable(),
    }),
    z.object({
      type: z.literal('check'),
      candidate,
      name: z.string(),
      on: z.string(),
      passed: z.boolean(),
      durationMs: z.number(),
      cached: z.boolean().optional().describe('It passed on the same tree before, and did not run'),
    }),
    z.object({ type: z.literal('attempt'), ...AbridgedAttempt.shape }),
    CandidateEnd,
    z.object({ type: z.literal('chosen'), candidate: z.number().int(), round: z.number().int(), stop: Stop }),
    z.object({ type: z.literal('learned'), lessons, retired: z.array(z.string()) }),
    z.object({ type: z.literal('question'), candidate, text: z.string() }),
    z.object({
      type: z.literal('approval'),
      callId: z.string(),
      candidate,
      command: z.string(),
      state: z.enum(['asked', 'granted', 'refused']),
    }),
    z.object({ type: z.literal('refreshed'), base: z.string(), commit: z.string(), target: z.string().optional() }),
    z.object({
      type: z.literal('resolving'),
      target: z.string().describe('What a refresh found the branch to conflict with'),
      onto: z.string().describe('Its commit'),
      files: z.array(z.string()),
    }),
    z.object({ type: z.literal('footing'), ...Footing.shape }),
    CiFailure,
    z.object({ type: z.literal('message'), text: z.string() }),
    z.object({ type: z.literal('warning'), candidate, text: z.string(), cause: z.literal('crash').optional() }),
  ])
  .meta({ id: 'RunEvent' });
export type RunEvent = z.infer<typeof RunEvent>;

export interface NumberedEvent {
  id: number;
  /** When it happened, in ISO 8601. */
  at: string;
  event: RunEvent;
}

const FROM_ONE_RIVAL = new Set<string>(
  RunEvent.options.filter(({ shape }) => 'candidate' in shape).map(({ shape }) => shape.type.value),
);

/** Whether it is of a kind that says which rival it comes from. */
export function isFromOneRival(event: RunEvent): event is Extract<RunEvent, { candidate?: number }> {
  return FROM_ONE_RIVAL.has(event.type);
}
