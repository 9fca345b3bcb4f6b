import type { Attempt } from '../../shapes/attempt.ts';
import { isUnderWay } from '../../shapes/run.ts';
import type { RunRow } from '../../store/tables/runs.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { wholeAmong } from '../../workspace/git/presence.ts';
import { scorerFor, withRoundingSlack } from '../vectors/cosine.ts';
import { addedBy, type Gate, readChange } from './change.ts';
import { couldReplace } from './exemptions.ts';
import type { Embedded } from './lineage.ts';
import { pairOf, toDuplicate, withPossibleOriginals } from './pairs.ts';

/** How many of the newest runs with commits are worth giving to `unmergedWork`. */
export const RUNS_COMPARED = 50;

export type OtherRun = Pick<RunRow, 'id' | 'status' | 'base' | 'branch' | 'commit' | 'work'>;

/** Another run's unmerged work. */
type UnmergedWork = Range & { runId: string };

/** The functions that a change adds, and that another run's unmerged work adds too. */
export async function findTwins(
  { range, others }: { range: Range; others: UnmergedWork[] },
  gate: Gate,
): Promise<Attempt['unmerged']> {
  const own = await helpersAddedIn(range, gate);
  if (own.length === 0) return [];

  const minimum = withRoundingSlack(gate.threshold);
  const twins: Attempt['unmerged'] = [];
  for (const work of others) {
    for (const [fn, theirs] of withPossibleOriginals(own, await helpersAddedIn(work, gate))) {
      const scoreOf = scorerFor(fn.vector);
      const twin = theirs.find((other) => scoreOf(other.vector, minimum) >= minimum && couldReplace(other, fn));
      if (twin) twins.push({ ...toDuplicate(pairOf(fn, twin)), originalIn: work.to, runId: work.runId });
    }
  }
  return twins;
}

/** A branch that was merged or deleted no longer counts, and nor does work that stopped short of one. */
export async function unmergedWork(git: Git, since: string, others: OtherRun[]): Promise<UnmergedWork[]> {
  if (others.length === 0) return [];
  const listing = await git.text([
    'for-each-ref',
    '--format=%(refname:strip=2)',
    `--no-merged=${since}`,
    'refs/heads/burnish/',
  ]);
  const unmerged = new Set(listing.split('\n'));

  const work: UnmergedWork[] = [];
  for (const { id, status, base, branch, commit, work: latest } of others) {
    const to = (isUnderWay(status) && latest) || (branch && unmerged.has(branch) && commit);
    if (to) work.push({ runId: id, from: base, to });
  }
  const tips = work.map(({ to }) => to);
  const whole = await wholeAmong(git, tips);
  return work.filter(({ to }) => whole.has(to));
}

export async function helpersAddedIn(range: Range, gate: Gate): Promise<Embedded[]> {
  return addedBy(await readChange(range, gate)).filter(({ fn }) => !fn.trivial);
}
