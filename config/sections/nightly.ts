import { validateDetailed } from 'node-cron';
import { z } from 'zod';
import { closedObject } from '../validation.ts';

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

const Schedule = z
  .string()
  .trim()
  .refine(
    (pattern) => validateDetailed(pattern).valid,
    'is not a cron pattern that names a real time. Write minute, hour, day, month and weekday, such as "15 2 * * *".',
  );

const TimeZone = z.string().trim().refine(isTimeZone, 'is not a time zone. Give a name such as "America/Chicago".');

const NightlySettings = closedObject({
  enabled: z.boolean().default(true).describe("Whether a server keeps this repository's schedule"),
  schedule: Schedule.default('15 2 * * *').describe(
    'A cron pattern: minute, hour, day, month and weekday, with seconds before them if wanted',
  ),
  timezone: TimeZone.default('UTC').describe("The schedule's time zone, such as `America/Chicago`"),
  keepDays: z
    .number()
    .nonnegative()
    .max(36_500)
    .default(14)
    .describe("How many days `token` events, index entries and trials' folders stay"),
  backups: z.number().int().nonnegative().default(7).describe('How many backups stay. 0 makes none'),
});
export type NightlySettings = z.infer<typeof NightlySettings>;

export const NIGHTLY_SETTINGS = { nightly: NightlySettings.prefault({}).describe('The nightly jobs') };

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
