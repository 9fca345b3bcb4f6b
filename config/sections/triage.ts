import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const TRIAGE_SETTINGS = {
  triage: closedObject({
    days: z
      .number()
      .min(8, 'must be 8 or more: the last week is compared with the days before it.')
      .max(3650)
      .default(30),
    diagnose: z.boolean().default(true),
  }).prefault({}),
};
