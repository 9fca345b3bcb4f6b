import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const DATASET_FORMATS = [
  'rewards',
  'dpo',
  'kto',
  'sft',
  'grpo',
  'openrlhf',
  'openai-sft',
  'openai-dpo',
] as const;
export type DatasetFormat = (typeof DATASET_FORMATS)[number];

export const DATASET_VIEWS = ['patch', 'step', 'episode'] as const;
export type DatasetView = (typeof DATASET_VIEWS)[number];

export const DATASET_SETTINGS = {
  datasets: closedObject({
    formats: z
      .array(z.enum(DATASET_FORMATS))
      .default(['rewards', 'dpo', 'kto', 'sft'])
      .describe('What the nightly job writes. `[]` turns it off'),
    testShare: z.number().min(0).max(1).default(0.1).describe('The share of requests that the test split gets'),
    maxTokens: z.number().int().positive().optional().describe("The nightly job's length budget for a row"),
    allowLeaks: z
      .boolean()
      .default(false)
      .describe("Keep the training rows that may show a held-out task's answer, in exports, at night and in `train`"),
  })
    .prefault({})
    .describe('The exports'),
};
