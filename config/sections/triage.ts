import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const TRIAGE_SETTINGS = {
  triage: closedObject({
    days: z
      .number()
      .min(8, 'must be 8 or more: the last week is compared with the days before it.')
      .max(3650)
      .default(30)
      .describe('How far back triage reads; at least 8'),
    diagnose: z.boolean().default(true).describe('Whether a model is asked for diagnoses'),
  })
    .prefault({})
    .describe('Alerts and tickets'),
};
