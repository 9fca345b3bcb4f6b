import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const EVAL_SETTINGS = {
  evals: closedObject({
    /** The share of new tasks that are held out. It is large because comparisons are decided on those alone. */
    testShare: z.number().min(0).max(1).default(0.5),
  }).prefault({}),
};
