import { existsSync } from 'node:fs';
import { Problem } from '../../config/problem.ts';
import type { Run } from '../../store/shapes/run.ts';
import { patchOf, type Range } from '../../workspace/git/diff.ts';
import { gitIn } from '../../workspace/git/git.ts';

/** From the base to the newest work, delivered or not. */
export function rangeOf(run: Run): Range {
  return { from: run.base, to: run.work ?? run.commit ?? run.base };
}

export async function patchOfRun(run: Run): Promise<Buffer> {
  if (!existsSync(run.repo)) {
    throw new Problem(
      'not-found',
      `The commits of run ${run.id} were in ${run.repo}, which is gone. Its trace is still there.`,
    );
  }
  return patchOf(gitIn(run.repo), rangeOf(run));
}
