import { z } from 'zod';
import { closedObject } from '../validation.ts';

const count = z.number().int().positive('must be 1 or more.');
const amount = z.number().positive('must be above 0.');
const seconds = amount.max(86_400);

/** The limits that one request may set for itself. The daily cap belongs to the team, so it is not among them. */
export const RequestLimits = closedObject({
  attempts: count.optional(),
  steps: count.optional(),
  costUsd: amount.optional(),
  tokens: count.optional(),
  minutes: amount.optional(),
  commandSeconds: seconds.optional(),
});
export type RequestLimits = z.infer<typeof RequestLimits>;

const Limits = closedObject({
  attempts: count.default(4).describe('The most attempts'),
  steps: count.default(80).describe('The most replies of the Coder and its subagents'),
  costUsd: amount.default(5).describe('The most that all agents of a run may cost'),
  tokens: count
    .optional()
    .describe(
      'The most tokens in and out. By default any number, but 2,000,000 for models with no price, of which cached ones count a tenth',
    ),
  minutes: amount.default(30).describe('The most time in model and tool calls'),
  commandSeconds: seconds
    .default(300)
    .describe("The time for one command of the Coder's. The checks' time limits follow from it"),
  dailyCostUsd: amount.default(50).describe('The most that all runs in the data folder may cost since midnight UTC'),
});
export type Limits = z.infer<typeof Limits>;

export const LIMIT_SETTINGS = {
  limits: Limits.prefault({}).describe('When a run stops. A request may set its own, all but `dailyCostUsd`'),
};
