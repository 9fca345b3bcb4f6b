import { z } from 'zod';
import { ProfileSetting } from '../../config/sections/models.ts';
import { Status } from '../run.ts';
import { Split } from './eval-task.ts';

const count = z.number().int();

export const Arm = z
  .object({
    model: z.string().optional().describe("The Coder's model. The other roles keep theirs"),
    baseUrl: z.string().optional().describe("The server of the Coder's model"),
    profile: z.string().optional().describe("The name of the Coder's profile"),
    profiles: z.record(z.string(), ProfileSetting).optional().describe("Each replaces the settings' one of its name"),
    memory: z.boolean().optional().describe('False: no lessons, notes, helpers or examples are recalled'),
    settings: z.record(z.string(), z.unknown()).optional().describe('Any other settings, merged key by key'),
  })
  .meta({ id: 'Arm', description: "What an eval lays over the repository's settings" });
export type Arm = z.infer<typeof Arm>;

/** Only a `graded` trial says anything about its arm. Resuming the eval takes up all others. */
export const TrialStatus = z.enum(['pending', 'running', 'graded', 'errored']);
export type TrialStatus = z.infer<typeof TrialStatus>;

export const Trial = z
  .object({
    taskId: z.string(),
    split: Split,
    repeat: count.describe('From 1'),
    runId: z.string().nullable().describe('Null until it starts'),
    status: TrialStatus.describe('`errored` is a failure of the provider or the set-up, not of the task'),
    runStatus: Status.nullable().describe('How its run ended'),
    reason: z.string().nullable().describe('Why it errored, or why its run stopped short of success'),
    solved: z.boolean().nullable().describe('Null unless it is graded'),
    failing: z.array(z.string()).describe('The hidden tests that fail'),
    tokens: count,
    costUsd: z.number().nullable().describe('Null when no call had a known price'),
    durationMs: count.describe('In model calls, tools and checks, less the set-up and the baseline'),
    duplicates: count.describe('The duplicates that its attempts were found to add'),
    retrieval: z
      .number()
      .nullable()
      .describe("The share of the real fix's existing files that recall or search showed; null when it has none"),
    toolCalls: count.describe("The Coder's. A reply without one counts as one that is not valid"),
    validToolCalls: count.describe('Those that did not fail for their arguments'),
  })
  .meta({ id: 'Trial' });
export type Trial = z.infer<typeof Trial>;

/** What is recorded when a trial ends. */
export type TrialResult = Omit<Trial, 'taskId' | 'split' | 'repeat' | 'runId'>;

export const EvalSummary = z
  .object({
    trials: count.describe('As planned'),
    graded: count,
    errored: count,
    solved: count,
    solveRate: z.number().nullable().describe("The mean of the tasks' own rates; null until a trial is graded"),
    interval: z.object({ low: z.number(), high: z.number() }).nullable().describe('95%, with the task as the unit'),
    tokens: count.describe('Of all its runs, those that errored too'),
    costUsd: z.number().nullable().describe('Of all its runs, those that errored too'),
    meanDurationMs: count.nullable(),
    duplicates: count,
    retrieval: z.number().nullable().describe('The mean over the graded trials that have one'),
    validToolCallRate: z.number().nullable(),
  })
  .meta({ id: 'EvalSummary' });
export type EvalSummary = z.infer<typeof EvalSummary>;

export const Eval = z
  .object({
    id: z.string(),
    repo: z.string().describe("The checkout's path"),
    purpose: z.enum(['eval', 'collect']).describe('Only the runs of `collect` are exported'),
    suite: z.string(),
    status: z.enum(['running', 'complete', 'incomplete']).describe('`complete` when every trial is graded'),
    reason: z.string().nullable().describe('Why it is incomplete, and what to do'),
    arm: Arm,
    model: z.string().describe("The Coder's model, as it was resolved"),
    profile: z.object({ name: z.string(), version: count, hash: z.string() }).describe("The Coder's profile"),
    repeats: count,
    maxCostUsd: z.number().nullable(),
    trials: z.array(Trial),
    summary: EvalSummary,
    createdAt: z.string(),
  })
  .meta({ id: 'Eval' });
export type Eval = z.infer<typeof Eval>;
