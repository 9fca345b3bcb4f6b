import { z } from 'zod';

export const Outcome = z.object({
  landed: z.boolean().default(false),
  keepRate: z.number().nullable().default(null),
  reverted: z.boolean().default(false),
  verdict: z.boolean().nullable().default(null),
  satisfaction: z.number().nullable().default(null),
  settledReward: z.number().nullable().default(null),
  keptCommit: z
    .string()
    .nullable()
    .default(null)
    .describe("A commit on the run's base with the change as people kept it; null unless they altered it"),
});
export type Outcome = z.infer<typeof Outcome>;
