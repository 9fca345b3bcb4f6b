import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const EVAL_SETTINGS = {
  evals: closedObject({
    /** The share of a suite that is held out. It is large because comparisons are decided on those alone. */
    testShare: z.number().min(0).max(1).default(0.5),
  }).prefault({}),
};
