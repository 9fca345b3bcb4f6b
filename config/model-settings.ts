import { z } from 'zod';
import { closedObject } from './validation.ts';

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

const ModelSetting = served({ contextTokens: count.optional(), price: Price.optional() });
export type ModelSetting = z.infer<typeof ModelSetting>;

/** The keys of the settings that are about models. */
export const MODEL_SETTINGS = {
  models: closedObject({
    coder: ModelSetting.optional(),
    reviewer: ModelSetting.optional(),
    memory: ModelSetting.optional(),
  }).prefault({}),
};
