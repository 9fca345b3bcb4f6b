import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const OUTCOME_SETTINGS = {
  outcomes: closedObject({
    satisfaction: z.boolean().default(true).describe("Whether a model judges the user's satisfaction"),
  })
    .prefault({})
    .describe('What happens to a change after its run'),
};
