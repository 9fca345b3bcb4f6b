import { z } from 'zod';
import { Duplicate, Place } from '../attempt.ts';
import { SkippedGuard, Violation } from '../learning/guard.ts';

export const Unchecked = z.object({
  file: z.string(),
  reason: z.enum(['language', 'test', 'vendored', 'generated', 'minified', 'binary', 'too-large', 'hidden', 'syntax']),
});
export type Unchecked = z.infer<typeof Unchecked>;

export const Suggestion = Place.extend({
  candidates: z
    .array(Duplicate.shape.original.extend({ similarity: Duplicate.shape.similarity }))
    .describe('The best first'),
}).meta({ id: 'Suggestion' });
export type Suggestion = z.infer<typeof Suggestion>;

export const MOST_SUGGESTIONS = 500;

/** What the duplicate gate makes of a change. */
export const Findings = z.object({
  duplicates: z.array(Duplicate),
  allowed: z
    .array(Duplicate.extend({ reason: z.string() }))
    .describe('Duplicates that a comment or the settings accept'),
  suggestions: z
    .array(Suggestion)
    .describe(`For each other new function, up to ${MOST_SUGGESTIONS}, the helpers that it may be a rewrite of`),
  checked: z.number().int().describe('How many added or changed functions were looked up'),
  unchecked: z
    .array(Unchecked)
    .describe('Changed files that were not looked at; for `syntax`, that may have been read only in part'),
});
export type Findings = z.infer<typeof Findings>;

/** What a review with no model makes of a change. */
export const ReviewFindings = Findings.extend({
  violations: z.array(Violation).describe('New lines that break a guard'),
  skippedGuards: z.array(SkippedGuard).describe('Each guard and changed file on which it could not run'),
}).meta({ id: 'Findings' });
export type ReviewFindings = z.infer<typeof ReviewFindings>;

export type GuardFindings = Pick<ReviewFindings, 'violations' | 'skippedGuards'>;

export const DuplicateCode = Duplicate.extend({
  kind: z
    .enum(['standing', 'dismissed', 'unmerged'])
    .describe("It blocks the attempt; the Reviewer dismissed it; or its original is another run's unmerged work"),
  reason: z.string().optional().describe('Why the Reviewer dismissed it'),
  runId: z.string().optional().describe('The run that adds the original of an unmerged one'),
  code: z.string().nullable().describe('Its lines. Null when git no longer has them'),
  originalCode: z.string().nullable().describe("The original's lines. Null when they can no longer be found"),
}).meta({ id: 'DuplicateCode' });
export type DuplicateCode = z.infer<typeof DuplicateCode>;
