import { Problem } from '../../config/problem.ts';
import type { Update } from '../pipeline.ts';
import { latestAttempt } from '../record.ts';
import type { Rollout } from '../rollout.ts';

/** Points the run's branch at the accepted attempt. Merging it is for people. */
export async function deliver({ record }: Rollout): Promise<Update> {
  const progress = await record.progress();
  if (await record.deliver(latestAttempt(progress).number)) return {};
  throw new Problem(
    'unavailable',
    `The change was accepted, but git made no branch for it. Make one: git branch NAME ${progress.tip}`,
  );
}
