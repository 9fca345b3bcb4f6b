import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const EVAL_SETTINGS = {
  evals: closedObject({
    testShare: z
      .number()
      .min(0)
      .max(1)
      .default(0.5)
      .describe('The share of new tasks that is held out. Comparisons are decided on those alone'),
  })
    .prefault({})
    .describe('Suites of eval tasks'),
};
