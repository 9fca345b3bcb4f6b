import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const LESSON_SETTINGS = {
  lessons: closedObject({ holdout: z.number().min(0).max(1).default(0.2) }).prefault({}),
};
