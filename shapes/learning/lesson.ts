import { z } from 'zod';
import { Maker } from '../maker.ts';
import { Status } from '../run.ts';
import { Guard } from './guard.ts';

export const LessonStatus = z.enum(['active', 'retired', 'proposed']).describe('A proposed lesson waits for a person');
export type LessonStatus = z.infer<typeof LessonStatus>;

export const LessonText = z
  .string()
  .trim()
  .min(1, 'is blank. Say in a sentence or two what to do, and when.')
  .max(500, 'is over 500 characters. Shorten it, or write it in learnings.md.');

export const Retirement = z.enum(['replaced', 'wrong', 'harmful', 'budget', 'person', 'adopted', 'declined']);
export type Retirement = z.infer<typeof Retirement>;

const HoldoutGroup = z.object({ runs: z.number().int(), successes: z.number().int() });
export type HoldoutGroup = z.infer<typeof HoldoutGroup>;

export const Holdout = z
  .object({ shown: HoldoutGroup, withheld: HoldoutGroup })
  .describe('The runs in which chance decided whether the lesson was shown, and whose end says something about it');
export type Holdout = z.infer<typeof Holdout>;

export const Effect = z
  .object({ estimate: z.number(), low: z.number(), high: z.number() })
  .describe('The change in the share of runs that succeed, with a 95% interval that may be read at any time');
export type Effect = z.infer<typeof Effect>;

export const Standing = z.enum(['unproven', 'proven', 'harmful']);
export type Standing = z.infer<typeof Standing>;

export const LessonSource = z
  .enum(['run', 'person', 'agent', 'correction'])
  .describe("A correction is drawn from a person's words or edits. An agent records its lessons over MCP");
export type LessonSource = z.infer<typeof LessonSource>;

export const CitedCode = z.object({
  commit: z.string(),
  file: z.string(),
  startLine: z.number().int(),
  endLine: z.number().int(),
  faulty: z.boolean().optional().describe('This is the code that was objected to, as there was no corrected code'),
});
export type CitedCode = z.infer<typeof CitedCode>;

export const Citation = z
  .object({
    signal: z.enum(['run', 'message', 'review-comment', 'rejection', 'revert', 'edit']),
    at: z.string(),
    runId: z.string().optional(),
    commit: z.string().optional().describe("The person's commit"),
    url: z.string().optional(),
    author: z.string().optional(),
    words: z.string().optional().describe("The person's own"),
    code: z.array(CitedCode).describe('The code that it is about'),
    repeat: z.boolean().optional().describe('People had taught the lesson already, and had to say it again'),
  })
  .meta({ id: 'Citation' });
export type Citation = z.infer<typeof Citation>;

export const Lesson = z
  .object({
    id: z.string(),
    repo: z.string().describe("The checkout's path"),
    text: z.string(),
    status: LessonStatus,
    source: LessonSource,
    paths: z.array(z.string()).describe('Globs of the files that it is for; empty if it is for all'),
    citations: z.array(Citation).describe('Where it was learned, and then each time that it had to be said again'),
    stale: z.boolean().describe('The code that it is about is gone'),
    guard: Guard.nullable(),
    pinned: z.boolean(),
    runId: z.string().nullable().describe('The run that taught it'),
    replacedBy: z.string().nullable(),
    retiredBecause: Retirement.nullable(),
    uses: z.number().int().describe('How many runs were shown it'),
    trial: Holdout,
    effect: Effect.nullable().describe('Null until the trial has runs on both sides'),
    standing: Standing,
    lastMatchedAt: z.string().nullable().describe('When the latest run that it bore on was made'),
    proposedAt: z.string().nullable().describe('When it was offered for learnings.md'),
    createdBy: Maker,
    createdAt: z.string(),
  })
  .meta({ id: 'Lesson' });
export type Lesson = z.infer<typeof Lesson>;

/** A lesson without what is worked out from its trial. */
export type StoredLesson = Omit<Lesson, 'effect' | 'standing'>;

export const REQUEST_START = 160;

export const LessonUse = z.object({
  runId: z.string(),
  request: z.string().describe(`The first ${REQUEST_START} characters of the run's prompt`),
  status: Status,
  inTrial: z.boolean(),
  withheld: z.boolean(),
  createdAt: z.string(),
});
export type LessonUse = z.infer<typeof LessonUse>;

export const LessonHistory = Lesson.extend({
  replaces: z.array(z.string()).describe('The lessons that it replaced'),
  runs: z.array(LessonUse).describe('The runs that were shown it or had it withheld, newest first'),
}).meta({ id: 'LessonHistory' });
export type LessonHistory = z.infer<typeof LessonHistory>;

/** Only a person withholds, replaces or retires what a person wrote, corrected or pinned. */
export function isKeptByPerson({ source, pinned }: Pick<Lesson, 'source' | 'pinned'>): boolean {
  return source === 'person' || source === 'correction' || pinned;
}

/** Equal for texts that differ only in case, spacing, emphasis and the punctuation of a sentence. */
export function fingerprintOf(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*`'"‘’“”]|\b_|_\b/g, '')
    .replace(/[.,;:!](?=\s|$)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
