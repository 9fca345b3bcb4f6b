import { z } from 'zod';
import { DATASET_FORMATS, DATASET_VIEWS } from '../../config/sections/datasets.ts';
import { CHECK_NAMES } from '../check.ts';

export const DatasetCounts = z
  .object({
    format: z.enum(DATASET_FORMATS),
    view: z.enum(DATASET_VIEWS),
    runs: z.number().int().describe('How many runs were read'),
    rows: z.number().int(),
    drops: z
      .array(z.object({ reason: z.string(), count: z.number().int(), meaning: z.string() }))
      .describe('What gave no row, the commonest reason first'),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'DatasetCounts' });
export type DatasetCounts = z.infer<typeof DatasetCounts>;

export const PairSource = z.enum(['repair', 'rivals', 'kept']);
export type PairSource = z.infer<typeof PairSource>;

const LONGEST_REASON = 500;

export const ExclusionReason = z
  .string()
  .trim()
  .max(LONGEST_REASON, `is over ${LONGEST_REASON} characters. Shorten it.`);

export const PairSide = z
  .object({
    attempt: z.number().int().nullable().describe('Null for the change as people kept it'),
    candidate: z.number().int().nullable(),
    model: z.string().nullable(),
    reward: z.number().nullable(),
    accepted: z.boolean().nullable(),
    failedChecks: z.array(z.enum(CHECK_NAMES)),
    duplicates: z.number().int(),
    patch: z.string().describe('As the datasets hold it: no secret, no hidden file and no acceptance test'),
  })
  .meta({ id: 'PairSide' });
export type PairSide = z.infer<typeof PairSide>;

export const PreferencePair = z
  .object({
    id: z.string().describe('Stays the same even if a later outcome makes the sides change places'),
    runId: z.string(),
    request: z.string(),
    source: PairSource,
    chosen: PairSide,
    rejected: PairSide,
    why: z.string().describe('Why the chosen side is preferred'),
    exclusion: z
      .object({ reason: z.string().nullable(), createdAt: z.string() })
      .nullable()
      .describe('Null unless a person has excluded the pair'),
    createdAt: z.string().describe('When the request was made'),
  })
  .meta({ id: 'PreferencePair' });
export type PreferencePair = z.infer<typeof PreferencePair>;
