// Which candidate to try next: one of the kind, and of the side of the split, that lag behind their shares.
import { type EvalTask, type Split, SynthKind } from '../../../shapes/evals/eval-task.ts';
import type { Candidate } from './candidate.ts';
import {
  combinationOf,
  type Knowledge,
  mutationsAmong,
  type Outcome,
  type ProvenMutation,
  promisingReverts,
  removalsAmong,
} from './candidates.ts';
import { MANY } from './dialects.ts';
import { type Reach, type Reachers, UNKNOWN } from './reach.ts';
import { lighterSide, sidesOf } from './sides.ts';
import type { SourceFunction } from './sources.ts';

const SHARES: Record<SynthKind, number> = { mutation: 0.55, removal: 0.2, revert: 0.1, combination: 0.15 };

interface Planning {
  functions: SourceFunction[];
  reach: Reach;
  reverts: Candidate[];
  /** Every task that the repository has had. */
  earlier: EvalTask[];
  /** The synthesised ones that are in the suite. */
  inSuite: EvalTask[];
  testShare: number;
  mostFailing: number;
}

export interface Planned extends Candidate {
  split: Split;
}

export type Plan = ReturnType<typeof createPlan>;

export function createPlan({ functions, reach, reverts, earlier, inSuite, testShare, mostFailing }: Planning) {
  const weights = new Map<string, number>();
  for (const { id, blocks } of functions) {
    weights.set(id, (weights.get(id) ?? 0) + blocks.filter((block) => reach.has(block)).length);
  }
  const sides = sidesOf(weights, earlier, testShare);
  const known: Knowledge = { reach, outcomes: new Map(), isBroad: broadness(reach, mostFailing) };
  const combined = new Set(inSuite.flatMap(({ kind, functions = [] }) => (kind === 'combination' ? functions : [])));
  const proven: Record<Split, ProvenMutation[]> = { train: [], test: [] };

  /** Two ways to break the code may come to the same. The candidates in `reserved` are another kind's. */
  const offered = new Set<string>();
  function oneByOne(candidates: Iterable<Candidate>, reserved?: Set<string>): () => Candidate | undefined {
    const iterator: Iterator<Candidate, undefined> = candidates[Symbol.iterator]();
    return () => {
      let { value } = iterator.next();
      while (value && (offered.has(value.id) || reserved?.has(value.id))) ({ value } = iterator.next());
      if (value) offered.add(value.id);
      return value;
    };
  }

  function lanesOn(side: Split): Record<SynthKind, () => Candidate | undefined> {
    const isOwn = ({ id }: SourceFunction) => sides.get(id) === side;
    const ownReverts = reverts.filter((revert) => revert.functions.every(isOwn));
    return {
      mutation: oneByOne(mutationsAmong(functions.filter(isOwn), known), new Set(ownReverts.map(({ id }) => id))),
      removal: oneByOne(removalsAmong(functions.filter(isOwn), known)),
      revert: oneByOne(promisingReverts(ownReverts, known)),
      combination: () => combinationOf(proven[side], combined),
    };
  }

  const lanes = { train: lanesOn('train'), test: lanesOn('test') };
  const counts = { train: 0, test: 0, mutation: 0, removal: 0, revert: 0, combination: 0 };
  function count({ kind = 'mutation', split }: Pick<EvalTask, 'kind' | 'split'>, by: number): void {
    counts[kind] += by;
    counts[split] += by;
  }
  for (const task of inSuite) count(task, 1);

  return {
    /** It counts as a task until `settle` says otherwise. Undefined when none is left, though a new task may bring one. */
    next(): Planned | undefined {
      const kinds = SynthKind.options.toSorted((a, b) => counts[a] / SHARES[a] - counts[b] / SHARES[b]);
      const first = lighterSide({ train: counts.train + 0.5, test: counts.test + 0.5 }, testShare);
      for (const kind of kinds) {
        for (const split of [first, first === 'test' ? 'train' : 'test'] as const) {
          const candidate = lanes[split][kind]();
          if (!candidate) continue;
          count({ kind, split }, 1);
          return { ...candidate, split };
        }
      }
      return undefined;
    },

    settle(candidate: Planned, outcome: Outcome, { isAdded }: { isAdded: boolean }): void {
      known.outcomes.set(candidate.id, outcome);
      if (!isAdded) count(candidate, -1);
      const [broken] = candidate.functions;
      if (broken && candidate.kind === 'mutation' && Array.isArray(outcome)) {
        proven[candidate.split].push({ candidate, broken, failing: outcome });
      }
    },
  };
}

/** Where the runner names its tests, what runs outside them runs at an import, and so for all of them. */
function broadness(reach: Reach, mostFailing: number): (reachers: Reachers) => boolean {
  const namesTests = [...reach.values()].some((reachers) => !reachers.has(UNKNOWN));
  return (reachers) => reachers.size > mostFailing || reachers.has(MANY) || (namesTests && reachers.has(UNKNOWN));
}
