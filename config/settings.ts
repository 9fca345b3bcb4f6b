import { z } from 'zod';
import { closedObject } from './validation.ts';

const count = z.number().int().positive();
const amount = z.number().positive();
const perMillionTokens = z.number().nonnegative();
const command = z.string().trim().min(1, 'is empty. Give a shell command, or remove the key.');

const Price = closedObject({
  input: perMillionTokens,
  cachedInput: perMillionTokens.optional(),
  output: perMillionTokens,
});
export type Price = z.infer<typeof Price>;

/** A name alone, or an object with the name, where to find it, and `details`. */
function served<Details extends z.ZodRawShape>(details: Details) {
  return z.preprocess(
    (value) => (typeof value === 'string' ? { name: value } : value),
    closedObject({
      name: z.string().trim().min(1),
      baseUrl: z.string().trim().min(1, 'is empty. Give the URL of the server, or remove the key.').optional(),
      apiKeyEnv: z
        .string()
        .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not the key itself.')
        .optional(),
      ...details,
    }),
  );
}

const ModelSetting = served({ contextTokens: count.optional(), price: Price.optional() });
export type ModelSetting = z.infer<typeof ModelSetting>;

export const BUILT_IN = 'builtin';
const EmbedderSetting = served({ dimensions: count.optional() });
export type EmbedderSetting = z.infer<typeof EmbedderSetting>;

const CheckCommands = closedObject({
  setup: command.optional(),
  lint: command.optional(),
  typecheck: command.optional(),
  test: command.optional(),
  build: command.optional(),
  e2e: command.optional(),
});
export type CheckCommands = z.infer<typeof CheckCommands>;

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
  models: closedObject({
    coder: ModelSetting.optional(),
    reviewer: ModelSetting.optional(),
    memory: ModelSetting.optional(),
  }).prefault({}),
  checks: CheckCommands.optional(),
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
  lessons: closedObject({ holdout: z.number().min(0).max(1).default(0.2) }).prefault({}),
  exemplars: z.array(z.string().min(1)).default([]),
  sandbox: z.enum(['auto', 'required', 'none']).default('auto'),
});
export type Settings = z.infer<typeof Settings>;
