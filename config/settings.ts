import { z } from 'zod';
import { CheckSettings } from './sections/checks.ts';
import { CODER_SETTINGS } from './sections/coder.ts';
import { DATASET_SETTINGS } from './sections/datasets.ts';
import { DELIVERY_SETTINGS } from './sections/delivery.ts';
import { EPISODE_SETTINGS } from './sections/episodes.ts';
import { EVAL_SETTINGS, LESSON_SETTINGS, OUTCOME_SETTINGS } from './sections/learning.ts';
import { LIMIT_SETTINGS } from './sections/limits.ts';
import { MCP_SETTINGS } from './sections/mcp.ts';
import { MODEL_SETTINGS, served } from './sections/models.ts';
import { NIGHTLY_SETTINGS, TRIAGE_SETTINGS } from './sections/nightly.ts';
import { SANDBOX_SETTINGS } from './sections/sandbox.ts';
import { TRAINING_SETTINGS } from './sections/training.ts';
import { closedObject } from './validation.ts';

export type { CheckCommands } from './sections/checks.ts';
export { type Limits, RequestLimits } from './sections/limits.ts';
export type { ModelSetting, Price } from './sections/models.ts';

export const BUILT_IN = 'builtin';
const EmbedderSetting = served({
  dimensions: z
    .number()
    .int()
    .positive()
    .optional()
    .describe('The length of the vectors to ask an `openai:` server for'),
});
export type EmbedderSetting = z.infer<typeof EmbedderSetting>;

const RewardWeights = closedObject({
  testsFirstTry: z
    .number()
    .nonnegative()
    .default(1)
    .describe('When the tests pass, and no earlier attempt of the request failed them'),
  noDuplication: z.number().nonnegative().default(0.5).describe('When the attempt has no duplicate'),
  lintClean: z.number().nonnegative().default(0.2).describe('When there is no new lint or type violation'),
  penalty: z
    .number()
    .nonpositive('is added to the reward, so it must be zero or negative.')
    .default(-0.5)
    .describe('Added once when the tests fail or the attempt has a duplicate; zero or less'),
});
export type RewardWeights = z.infer<typeof RewardWeights>;

export const Settings = closedObject({
  ...MODEL_SETTINGS,
  ...CODER_SETTINGS,
  checks: CheckSettings.optional().describe(
    'What Burnish runs on every attempt. With no command here, the commands are detected',
  ),
  target: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe(
      "The branch that runs start from. By default the remote's default branch, or the local one where there is no remote",
    ),
  ...LIMIT_SETTINGS,
  rewards: RewardWeights.prefault({}).describe("The weights of a reward's components"),
  duplicates: closedObject({
    threshold: z.number().gt(0).max(1).default(0.92).describe('The cosine from which a function is a duplicate'),
    allow: z.array(z.string().trim().min(1)).default([]).describe('Globs of the files whose duplicates are accepted'),
    tests: z.boolean().default(false).describe('Whether tests are checked too'),
  })
    .prefault({})
    .describe('The duplicate gate'),
  embedders: closedObject({
    duplicates: EmbedderSetting.prefault(BUILT_IN).describe('For the duplicate gate'),
    search: EmbedderSetting.prefault(BUILT_IN).describe('For search and suggestions'),
  })
    .prefault({})
    .describe('What turns code into vectors: `builtin`, `openai:NAME` or `onnx:NAME`'),
  ...LESSON_SETTINGS,
  ...MCP_SETTINGS,
  ...OUTCOME_SETTINGS,
  ...DATASET_SETTINGS,
  ...EVAL_SETTINGS,
  ...EPISODE_SETTINGS,
  ...TRAINING_SETTINGS,
  ...NIGHTLY_SETTINGS,
  ...TRIAGE_SETTINGS,
  ...DELIVERY_SETTINGS,
  exemplars: z
    .array(z.string().min(1))
    .default([])
    .describe('Globs of files whose style to follow. The one nearest to the request is shown to the Coder'),
  ...SANDBOX_SETTINGS,
});
export type Settings = z.infer<typeof Settings>;
