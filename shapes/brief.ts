import { z } from 'zod';
import { Place } from './attempt.ts';
import { Lesson } from './learning/lesson.ts';

export const LikelyFile = z.object({ file: z.string(), why: z.string() });

export const Precedent = z.object({
  commit: z.string(),
  subject: z.string(),
  files: z.array(z.string()).describe('Those that are still there, by the names that they have now'),
});

export const Convention = z.object({
  kind: z.enum(['changelog', 'subjects', 'guide']),
  source: z.string().describe('The file or folder that it comes from, or `git log`'),
  text: z.string(),
});
export type Convention = z.infer<typeof Convention>;

export const Note = z.object({ path: z.string(), context: z.array(z.string()), text: z.string() });

export const FoundCode = Place.extend({
  score: z.number(),
  callers: z.number().int().describe('How many other files call it'),
  text: z.string().describe('Its first lines'),
});

export const Brief = z
  .object({
    commit: z.string().describe('What it was made from'),
    files: z.array(LikelyFile).describe('Those that the request will probably touch, the likeliest first'),
    precedents: z.array(Precedent).describe('The most similar past commits'),
    helpers: z.array(FoundCode).describe('Existing functions that the change could call'),
    lessons: z
      .array(Lesson.pick({ id: true, text: true, source: true, pinned: true, paths: true, stale: true }))
      .describe('Corrections, and then what runs have taught'),
    omitted: z.array(Lesson.pick({ id: true, text: true })).describe('The corrections that did not fit'),
    rules: z.array(z.string()).describe('The paths of the rules that always apply, then of those for the likely files'),
    conventions: z.array(Convention),
    notes: z.array(Note).describe("From the team's documents"),
    example: z.string().nullable().describe('What the example to follow is'),
    text: z.string().describe('All of it, as the Coder reads it'),
  })
  .meta({ id: 'Brief' });
export type Brief = z.infer<typeof Brief>;
