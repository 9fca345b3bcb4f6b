import { existsSync } from 'node:fs';
import { Problem } from '../../config/problem.ts';
import type { Attempt } from '../../store/shapes/attempt.ts';
import type { Run } from '../../store/shapes/run.ts';
import { patchOf, type Range } from '../../workspace/git/diff.ts';
import { type Git, gitIn } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/refs.ts';

/** From the base to the newest work, delivered or not. */
export function rangeOf(run: Run): Range {
  return { from: run.base, to: run.work ?? run.commit ?? run.base };
}

export async function patchOfRun(run: Run): Promise<Buffer> {
  return patchOf(gitOf(run), rangeOf(run));
}

export async function patchOfAttempt(run: Run, { number, parent, commit }: Attempt): Promise<Buffer> {
  const git = gitOf(run);
  if (await findCommit(git, commit)) return patchOf(git, { from: parent, to: commit });
  throw new Problem(
    'not-found',
    `${run.repo} no longer has ${commit}, the commit of attempt ${number}. The run's trace still has its edits.`,
  );
}

function gitOf(run: Run): Git {
  if (existsSync(run.repo)) return gitIn(run.repo);
  throw new Problem(
    'not-found',
    `The commits of run ${run.id} were in ${run.repo}, which is gone. Its trace is still there.`,
  );
}
