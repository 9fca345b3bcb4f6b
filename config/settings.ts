import { z } from 'zod';
import { CheckSettings } from './sections/checks.ts';
import { CODER_SETTINGS } from './sections/coder.ts';
import { DATASET_SETTINGS } from './sections/datasets.ts';
import { DELIVERY_SETTINGS } from './sections/delivery.ts';
import { EVAL_SETTINGS } from './sections/evals.ts';
import { LESSON_SETTINGS } from './sections/lessons.ts';
import { MCP_SETTINGS } from './sections/mcp.ts';
import { MODEL_SETTINGS, served } from './sections/models.ts';
import { NIGHTLY_SETTINGS } from './sections/nightly.ts';
import { OUTCOME_SETTINGS } from './sections/outcomes.ts';
import { TRAINING_SETTINGS } from './sections/training.ts';
import { TRIAGE_SETTINGS } from './sections/triage.ts';
import { closedObject } from './validation.ts';

export type { CheckCommands } from './sections/checks.ts';
export type { ModelSetting, Price } from './sections/models.ts';

const count = z.number().int().positive();
const amount = z.number().positive();

export const BUILT_IN = 'builtin';
const EmbedderSetting = served({ dimensions: count.optional() });
export type EmbedderSetting = z.infer<typeof EmbedderSetting>;

/** The limits that one request may set for itself. The daily cap belongs to the team, so it is not among them. */
export const RequestLimits = closedObject({
  attempts: count.optional(),
  steps: count.optional(),
  costUsd: amount.optional(),
  tokens: count.optional(),
  minutes: amount.optional(),
  commandSeconds: amount.max(86_400).optional(),
});
export type RequestLimits = z.infer<typeof RequestLimits>;

const Limits = closedObject({ ...RequestLimits.shape, dailyCostUsd: amount.optional() }).transform((limits) => ({
  attempts: 4,
  steps: 80,
  costUsd: 5,
  dailyCostUsd: 50,
  minutes: 30,
  commandSeconds: 300,
  ...limits,
}));
export type Limits = z.infer<typeof Limits>;

const RewardWeights = closedObject({
  testsFirstTry: z.number().nonnegative().default(1),
  noDuplication: z.number().nonnegative().default(0.5),
  lintClean: z.number().nonnegative().default(0.2),
  penalty: z.number().nonpositive('is added to the reward, so it must be zero or negative.').default(-0.5),
});
export type RewardWeights = z.infer<typeof RewardWeights>;

export const Settings = closedObject({
  ...MODEL_SETTINGS,
  ...CODER_SETTINGS,
  checks: CheckSettings.optional(),
  target: z.string().trim().min(1).optional(),
  limits: Limits.prefault({}),
  rewards: RewardWeights.prefault({}),
  duplicates: closedObject({
    threshold: z.number().gt(0).max(1).default(0.92),
    allow: z.array(z.string().trim().min(1)).default([]),
    tests: z.boolean().default(false),
  }).prefault({}),
  embedders: closedObject({
    duplicates: EmbedderSetting.prefault(BUILT_IN),
    search: EmbedderSetting.prefault(BUILT_IN),
  }).prefault({}),
  ...LESSON_SETTINGS,
  ...MCP_SETTINGS,
  ...OUTCOME_SETTINGS,
  ...DATASET_SETTINGS,
  ...EVAL_SETTINGS,
  ...TRAINING_SETTINGS,
  ...NIGHTLY_SETTINGS,
  ...TRIAGE_SETTINGS,
  ...DELIVERY_SETTINGS,
  exemplars: z.array(z.string().min(1)).default([]),
  sandbox: z.enum(['auto', 'required', 'none']).default('auto'),
  readablePaths: z.array(z.string().trim().min(1)).default([]),
  allowedCommands: z.array(z.string().trim().min(1)).default([]),
});
export type Settings = z.infer<typeof Settings>;
