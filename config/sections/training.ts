import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const METHODS = ['dpo', 'kto', 'sft'] as const;
export const VIEWS = ['patch', 'step'] as const;

const count = z.number().int().positive();

export const TrainingSettings = closedObject({
  nightly: z.boolean().default(false),
  method: z.enum(METHODS).default('dpo'),
  model: z.string().trim().min(1).optional(),
  view: z.enum(VIEWS).optional(),
  epochs: z.number().positive().default(1),
  learningRate: z.number().positive().default(1e-4),
  batchSize: count.default(4),
  rank: count.default(16),
  beta: z.number().positive().default(0.1),
  maxTokens: count.default(8192),
  minRows: count.default(10),
  seed: z
    .number()
    .int()
    .min(0)
    .lt(2 ** 32)
    .default(0),
}).refine(({ nightly, model }) => !nightly || model, {
  path: ['model'],
  error: 'is needed for nightly training. Name the model to train, or set "nightly" to false.',
});
export type TrainingSettings = z.infer<typeof TrainingSettings>;

export const TRAINING_SETTINGS = { training: TrainingSettings.prefault({}) };
