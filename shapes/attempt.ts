import { z } from 'zod';
import { CHECK_NAMES, CheckResult, CheckStatus, Evasion, Failure, LostTest } from './check.ts';
import { Violation } from './learning/guard.ts';

export const Place = z.object({
  file: z.string(),
  symbol: z.string(),
  container: z.string().optional().describe('The class, or the like, that it belongs to'),
  startLine: z.number().int(),
  endLine: z.number().int(),
});
export type Place = z.infer<typeof Place>;

export const Duplicate = Place.extend({
  similarity: z.number().describe('The cosine between the two functions'),
  original: Place,
  originalIn: z
    .string()
    .optional()
    .describe("The commit that has the original, when the change lacks it: the base's, or another run's"),
  reuse: z.string().optional().describe('How to get at the original from the copy, such as the import to write'),
}).meta({ id: 'Duplicate' });
export type Duplicate = z.infer<typeof Duplicate>;

export const Reward = z
  .object({
    total: z.number(),
    testsFirstTry: z.number(),
    noDuplication: z.number(),
    lintClean: z.number(),
    penalty: z.number(),
  })
  .meta({ id: 'Reward' });
export type Reward = z.infer<typeof Reward>;

/** Which rewards to list. Scored commits come only when asked for, since clients rely on a reward's `runId`. */
export const RewardSource = z.enum(['attempt', 'commit', 'all']).describe("By default, runs' attempts alone");
export type RewardSource = z.infer<typeof RewardSource>;

export const RewardRecord = Reward.extend({
  source: z.enum(['attempt', 'commit']).describe("A run's attempt, or a commit that `burnish score` rewarded"),
  runId: z.string().nullable().describe('Null for a scored commit'),
  attempt: z.number().int(),
  commit: z.string(),
  accepted: z.boolean(),
  createdAt: z.string(),
}).meta({ id: 'RewardRecord' });
export type RewardRecord = z.infer<typeof RewardRecord>;

export const Review = z
  .object({
    approved: z.boolean(),
    comments: z.array(
      z.object({
        file: z.string(),
        line: z.number().int().optional(),
        text: z.string(),
        lessonId: z.string().optional().describe('The lesson that the change goes against'),
      }),
    ),
    dismissed: z.array(z.object({ duplicate: Duplicate, reason: z.string() })),
    dismissedViolations: z
      .array(z.object({ violation: Violation, reason: z.string() }))
      .optional()
      .describe('Absent if there are none'),
  })
  .meta({ id: 'Review' });
export type Review = z.infer<typeof Review>;

export const Attempt = z
  .object({
    number: z.number().int(),
    candidate: z.number().int().describe('Which of the rival Coders made it'),
    commit: z.string(),
    parent: z.string().describe('The base, or for a follow-up the commit delivered before'),
    summary: z.string(),
    accepted: z.boolean(),
    checks: z.partialRecord(z.enum(CHECK_NAMES), CheckStatus).describe('Empty until the checks have run'),
    failedChecks: z.array(CheckResult),
    lostTests: z.array(LostTest),
    evasions: z.array(Evasion).describe('What the change does to get round a check. Each rejects the attempt'),
    flaky: z.array(Failure).describe('Tests that failed, and passed when they were run again'),
    redAtBase: z.array(Failure).describe('Failing tests that fail at the base too'),
    frozenChanges: z.array(z.string()).describe("Changed files of the checks' configuration"),
    proven: z
      .boolean()
      .nullable()
      .describe(
        'Its own tests fail without its code, and pass with it. False too for code with no new test. ' +
          'Null if its checks fail, if it changes no code, or if it could not be told',
      ),
    duplicates: z.array(Duplicate).describe('The duplicates that stand'),
    violations: z.array(Violation).describe('Where the change breaks a guard, unless the Reviewer dismissed that'),
    unmerged: z
      .array(Duplicate.extend({ runId: z.string() }))
      .describe('New functions that another run, not yet merged, adds too. They block nothing'),
    review: Review.nullable().describe('Null when the Reviewer model did not read this attempt'),
    reward: Reward.nullable().describe('Null until the attempt has its verdict'),
  })
  .meta({ id: 'Attempt' });
export type Attempt = z.infer<typeof Attempt>;
