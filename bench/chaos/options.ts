import { parseArgs } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../config/problem.ts';

const whole = (least: number) => z.coerce.number().int().min(least);
const Flags = z.object({
  requests: whole(1).default(200),
  concurrency: whole(1).optional(),
  seed: whole(0).default(1),
  sandbox: z.enum(['none', 'required']).default('none'),
  kills: whole(0).optional(),
  workers: whole(1).max(200).optional(),
  faults: whole(0).optional(),
  'lock-seconds': whole(1).optional(),
});

export type Options = ReturnType<typeof readOptions>;

export function giveUp(why: string): never {
  console.error(why);
  process.exit(2);
}

function readFlags(): z.infer<typeof Flags> {
  const options = Object.fromEntries(Object.keys(Flags.shape).map((name) => [name, { type: 'string' as const }]));
  try {
    return Flags.parse(parseArgs({ options }).values);
  } catch (error) {
    return giveUp(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
  }
}

export function readOptions() {
  const { workers = 0, concurrency, kills, faults, 'lock-seconds': lockSeconds, ...rest } = readFlags();
  if (workers && kills !== undefined) giveUp('--kills is for a server alone. With --workers, give --faults.');
  if (!workers && (faults ?? lockSeconds) !== undefined) giveUp('--faults and --lock-seconds need --workers.');
  return {
    ...rest,
    workers,
    concurrency: concurrency ?? (workers ? 3 * workers : 8),
    kills: kills ?? 30,
    faults: faults ?? Math.round(rest.requests / 5),
    lockSeconds,
  };
}
