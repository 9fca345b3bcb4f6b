import type { Attempt } from '../../store/shapes/attempt.ts';
import { isUnderWay } from '../../store/shapes/run.ts';
import type { Store } from '../../store/store.ts';
import type { RunRow } from '../../store/tables/runs.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import { withRoundingSlack } from '../vectors/cosine.ts';
import { addedBy, readChange, type Scope } from './change.ts';
import { couldReplace } from './exemptions.ts';
import type { Embedded } from './lineage.ts';
import { pairOf, toDuplicate } from './pairs.ts';

const RUNS_COMPARED = 50;

/** The functions that a run's change adds, and that another run's unmerged work adds too. */
export async function findUnmergedTwins(
  run: RunRow,
  range: Range,
  scope: Scope & { store: Store },
): Promise<Attempt['unmerged']> {
  const rivals = await unmergedWork(run, scope);
  const own = rivals.length > 0 ? await helpersAddedIn(range, scope) : [];
  if (own.length === 0) return [];

  const twins: Attempt['unmerged'] = [];
  for (const rival of rivals) {
    const theirs = await helpersAddedIn(rival, scope);
    for (const fn of own) {
      const pair = theirs
        .filter((other) => couldReplace(other, fn))
        .map((other) => pairOf(fn, other))
        .find(({ similarity }) => similarity >= withRoundingSlack(scope.threshold));
      if (pair) twins.push({ ...toDuplicate(pair), originalIn: rival.to, runId: rival.runId });
    }
  }
  return twins;
}

/** A branch that was merged or deleted is out of the race, and so is work that stopped short of one. */
async function unmergedWork(
  run: RunRow,
  { store, git }: Scope & { store: Store },
): Promise<(Range & { runId: string })[]> {
  const others = (await store.runs.withCommits(run.repositoryId, RUNS_COMPARED)).filter(({ id }) => id !== run.id);
  if (others.length === 0) return [];
  const listing = await git.text([
    'for-each-ref',
    '--format=%(refname:strip=2)',
    `--no-merged=${run.base}`,
    'refs/heads/burnish/',
  ]);
  const unmerged = new Set(listing.split('\n'));

  const work: (Range & { runId: string })[] = [];
  for (const { id, status, base, branch, commit, work: latest } of others) {
    const to = (isUnderWay(status) && latest) || (branch && unmerged.has(branch) && commit);
    if (to && (await findCommit(git, to))) work.push({ runId: id, from: base, to });
  }
  return work;
}

async function helpersAddedIn(range: Range, scope: Scope): Promise<Embedded[]> {
  return addedBy(await readChange(range, scope)).filter(({ fn }) => !fn.trivial);
}
