import { z } from 'zod';

export const LessonStatus = z.enum(['active', 'retired']);
export type LessonStatus = z.infer<typeof LessonStatus>;

export const Lesson = z
  .object({
    id: z.string(),
    text: z.string(),
    status: LessonStatus,
    runId: z.string().nullable().describe('The run that taught it'),
    replacedBy: z.string().nullable(),
    uses: z.number().int().describe('How many runs recalled it'),
    createdAt: z.string(),
  })
  .meta({ id: 'Lesson' });
export type Lesson = z.infer<typeof Lesson>;
