import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const LESSON_SETTINGS = {
  lessons: closedObject({
    holdout: z.number().min(0).max(1).default(0.2),
    /** The most lessons that are active at once. */
    budget: z.number().int().min(1).default(200),
  }).prefault({}),
  /** Globs of files that are recalled like `learnings.md` and `changelog.md`. */
  documents: z.array(z.string().trim().min(1)).default([]),
};
