import { z } from 'zod';
import { Citation, CitedCode, Lesson, REQUEST_START } from './lesson.ts';

const stopped = z.number().int().describe('Slips that a guard or the Reviewer stopped before a person saw them');
const repeated = z.number().int().describe('The times that a person had to say it again');

export const Correction = Lesson.extend({ stopped, repeated }).meta({ id: 'Correction' });
export type Correction = z.infer<typeof Correction>;

export const CorrectionTotals = z
  .object({ given: z.number().int().describe('Lessons that people wrote or taught'), stopped, repeated })
  .meta({ id: 'CorrectionTotals' });
export type CorrectionTotals = z.infer<typeof CorrectionTotals>;

/** One run going against one lesson, in however many places and attempts. */
export const Slip = z.object({
  runId: z.string(),
  request: z.string().describe(`The first ${REQUEST_START} characters of the run's prompt`),
  attempt: z.number().int().describe('The first that was rejected for it'),
  commit: z.string(),
  stoppedBy: z.enum(['guard', 'reviewer']),
  at: z.string(),
  places: z.array(z.object({ file: z.string(), line: z.number().int().optional() })),
});
export type Slip = z.infer<typeof Slip>;

export const Excerpt = CitedCode.extend({
  text: z.string().nullable().describe('The first of these lines, with secrets masked'),
  missing: z.enum(['gone', 'hidden']).optional().describe('Git no longer has them, or .burnishignore hides the file'),
}).meta({ id: 'Excerpt' });
export type Excerpt = z.infer<typeof Excerpt>;

export const LessonCode = z
  .object({
    citations: z.array(Citation.extend({ code: z.array(Excerpt) })),
    stopped,
    slips: z
      .array(Slip.extend({ code: z.array(Excerpt).describe('Around its first places') }))
      .describe('Newest first'),
  })
  .meta({ id: 'LessonCode' });
export type LessonCode = z.infer<typeof LessonCode>;
