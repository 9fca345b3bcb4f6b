import { z } from 'zod';
import { closedObject } from '../validation.ts';

const count = z.number().int().positive();
const perMillionTokens = z.number().nonnegative();

const Price = closedObject({
  input: perMillionTokens,
  cachedInput: perMillionTokens.optional(),
  output: perMillionTokens,
});
export type Price = z.infer<typeof Price>;

/** A name alone, or an object with the name, where to find it, and `details`. */
export function served<Details extends z.ZodRawShape>(details: Details) {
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

const profileName = z.string().trim().toLowerCase().min(1);
const TRAITS = { contextTokens: count.optional(), price: Price.optional() };
const DETAILS = { ...TRAITS, profile: profileName.optional() };

const ModelSetting = served(DETAILS);
export type ModelSetting = z.infer<typeof ModelSetting>;

/** Named after the tools that take them. */
export const EDIT_FORMATS = ['str_replace', 'edit_patch'] as const;

/** What a profile leaves out comes from the built-in one of its name, or else from the default. */
export const ProfileSetting = closedObject({
  version: count.optional(),
  match: z.preprocess((value) => [value].flat(), z.array(z.string().trim().min(1))).optional(),
  editFormat: z.enum(EDIT_FORMATS).optional(),
  prompt: z.string().trim().optional(),
  ...TRAITS,
  sampling: closedObject({
    temperature: z.number().min(0).max(2).optional(),
    topP: z.number().gt(0).max(1).optional(),
    maxOutputTokens: count.optional(),
    reasoningEffort: z.enum(['low', 'medium', 'high']).optional(),
  }).optional(),
});
export type ProfileSetting = z.infer<typeof ProfileSetting>;

/** The keys of the settings that are about models. */
export const MODEL_SETTINGS = {
  models: closedObject({
    coder: ModelSetting.optional(),
    reviewer: ModelSetting.optional(),
    memory: ModelSetting.optional(),
    planner: ModelSetting.optional(),
    escalate: served({ ...DETAILS, afterAttempts: count.default(2) }).optional(),
    fallback: ModelSetting.optional(),
  }).prefault({}),
  profiles: z.record(profileName, ProfileSetting).default({}),
};
