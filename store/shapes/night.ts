import { z } from 'zod';

export const JobRecord = z
  .object({
    name: z.string(),
    status: z.enum(['succeeded', 'skipped', 'failed']),
    summary: z.string(),
    counts: z.record(z.string(), z.number()),
    warnings: z.array(z.string()),
    durationMs: z.number(),
  })
  .meta({ id: 'JobRecord' });
export type JobRecord = z.infer<typeof JobRecord>;
