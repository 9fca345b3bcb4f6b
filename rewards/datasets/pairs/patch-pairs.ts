import type { PairSource } from '../../../shapes/learning/dataset.ts';
import type { Exclusion } from '../../../store/tables/datasets/exclusions.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import type { Drop } from '../examples/example.ts';
import { marginOf, repairsOf, rivalPairsOf } from '../examples/pairs.ts';
import { outcomeOf } from '../examples/rank.ts';
import { sidesOf, wantedFor } from '../examples/sides.ts';
import { historyOf, type Task, tasksOf } from '../examples/tasks.ts';
import type { Change, Code, Wanted } from '../git/changes.ts';
import { exclusionOf } from './exclusions.ts';

/** A pair with its patches. */
export interface PatchPair {
  source: PairSource;
  /** Undefined for the change as people kept it. */
  chosen: JudgedAttempt | undefined;
  rejected: JudgedAttempt;
  patches: [chosen: string, rejected: string];
  margin: number;
  exclusion: Exclusion | undefined;
  /** What its prompt is made from. */
  task: Task;
  changes: (Change | Drop)[];
}

export function wantedForPairs(run: RunRecord): Wanted {
  return wantedFor(run, keptRanges(run));
}

/** All of a run's pairs, with a reason in place of each that teaches nothing. */
export function patchPairsOf(run: RunRecord, code: Code): (PatchPair | Drop)[] {
  return [...tasksOf(run).flatMap((task) => inTask(run, task, code)), ...kept(run, code)];
}

function inTask(run: RunRecord, task: Task, code: Code): (PatchPair | Drop)[] {
  const pairs = [...repairsOf(run, task), ...rivalPairsOf(run, task)];
  if (pairs.length === 0) return [];
  const sides = sidesOf(run, task, code);
  const seen = new Set<string>();

  return pairs.map((pair) => {
    if (typeof pair === 'string') return pair;
    const patches = sides.patchesOf(pair);
    if (typeof patches === 'string') return patches;
    if (seen.has(patches.join('\0'))) return 'repeated';
    seen.add(patches.join('\0'));
    const exclusion = exclusionOf(run, pair, sides);
    return { ...pair, patches, margin: marginOf(run, pair), exclusion, task, changes: sides.changes };
  });
}

/** What people kept, and all that the run delivered. Both start from the run's base, follow-ups included. */
export function keptRanges({ base, commit, outcome: { keptCommit } }: RunRecord): Range[] {
  return keptCommit && commit ? [keptCommit, commit].map((to) => ({ from: base, to })) : [];
}

function kept(run: RunRecord, code: Code): (PatchPair | Drop)[] {
  const delivered = run.attempts.findLast((other) => outcomeOf(run, other));
  const [theirs, ours] = keptRanges(run).map(code.changeOf);
  if (!delivered || !theirs || !ours) return [];
  if (run.outcome.reverted) return ['disowned'];
  if (typeof theirs === 'string') return [theirs];
  if (typeof ours === 'string') return [ours];
  if (theirs.patch === ours.patch) return ['identical'];

  const history = historyOf(run, delivered).filter(({ type }) => type !== 'delivered');
  return [
    {
      source: 'kept',
      chosen: undefined,
      rejected: delivered,
      patches: [theirs.patch, ours.patch],
      margin: 0,
      exclusion: run.exclusions.find(({ source }) => source === 'kept'),
      task: { parent: run.base, history, attempts: run.attempts },
      changes: [theirs, ours],
    },
  ];
}
