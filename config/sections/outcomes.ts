import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const OUTCOME_SETTINGS = {
  outcomes: closedObject({ satisfaction: z.boolean().default(true) }).prefault({}),
};
