import { Problem } from '../../config/problem.ts';
import type { Attempt } from '../../store/shapes/attempt.ts';
import type { Run } from '../../store/shapes/run.ts';
import type { Store } from '../../store/store.ts';
import { patchOf, type Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { checkoutOfRun } from '../checkout.ts';

/** From the base to the newest work, delivered or not. */
export function rangeOf(run: Run): Range {
  return { from: run.base, to: run.work ?? run.commit ?? run.base };
}

export async function patchOfRun(store: Store, run: Run): Promise<Buffer> {
  const range = rangeOf(run);
  return patchOf(await gitWith(await checkoutOfRun(store, run.id), range), range);
}

export async function patchOfAttempt(store: Store, run: Run, { number, parent, commit }: Attempt): Promise<Buffer> {
  const range = { from: parent, to: commit };
  const git = await gitWith(await checkoutOfRun(store, run.id), range);
  if (await findCommit(git, commit)) return patchOf(git, range);
  throw new Problem(
    'not-found',
    `${run.repo} no longer has ${commit}, the commit of attempt ${number}. The run's trace still has its edits.`,
  );
}

/** The checkout's git, once it has been given the ends of `range`. */
export async function gitWith({ git, archive }: Repository, { from, to }: Range): Promise<Git> {
  await archive?.provide([from, to]);
  return git;
}
