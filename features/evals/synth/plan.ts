// Which candidate to try next: of the kind and the side that lag behind, in the function whose turn it is.
import { groupBy } from '../../../config/group-by.ts';
import { draw, drawFrom } from '../../../rewards/maths/draw.ts';
import { type EvalTask, type Split, SynthKind } from '../../../shapes/evals/eval-task.ts';
import type { Miss } from '../../../shapes/evals/suite.ts';
import { type Candidate, candidateOf } from './candidate.ts';
import { MANY } from './dialects.ts';
import type { Mutation } from './mutations.ts';
import { type Reach, type Reachers, reachersAt, UNKNOWN } from './reach.ts';
import { lighterSide, sidesOf } from './sides.ts';
import type { SourceFunction } from './sources.ts';

const SHARES: Record<SynthKind, number> = { mutation: 0.55, removal: 0.2, revert: 0.1, combination: 0.15 };
/** Code that the same tests reach is left alone after this many misses. */
const MOST_MISSES = 2;
const MOST_FAILED_REVERTS = 4;
/** How far back among the proven mutations a combination looks for its parts. */
const MOST_PARTS_SEEN = 100;

interface Planning {
  functions: SourceFunction[];
  reach: Reach;
  reverts: Candidate[];
  /** Every synthesised task of the repository, and those of them that are in the suite. */
  earlier: EvalTask[];
  inSuite: EvalTask[];
  testShare: number;
  mostFailing: number;
}

export interface Planned extends Candidate {
  split: Split;
}

/** The failing tests of a task, or why there is none. */
export type Outcome = string[] | Miss;

export type Plan = ReturnType<typeof createPlan>;

export function createPlan({ functions, reach, reverts, earlier, inSuite, testShare, mostFailing }: Planning) {
  const weights = new Map<string, number>();
  for (const { id, blocks } of functions)
    weights.set(id, (weights.get(id) ?? 0) + blocks.filter((block) => reach.has(block)).length);
  const sides = sidesOf(weights, earlier, testShare);
  const outcomes = new Map<string, Outcome>();
  const areNamed = [...reach.values()].some((reachers) => !reachers.has(UNKNOWN));
  // Where tests are named, what runs outside them runs at an import, and a fault there stops the suite from loading.
  const isBroad = (reachers: Reachers) =>
    reachers.size > mostFailing || reachers.has(MANY) || (areNamed && reachers.has(UNKNOWN));

  /** Mutations that the same tests reach tend to fail the same tests, so each such group takes turns with the others. */
  function mutationsOf(one: SourceFunction): Iterable<Candidate> {
    const reached = one.mutations.flatMap((mutation) => {
      const reachers = reachersAt(reach, one, mutation.at);
      return reachers ? { mutation, reachers } : [];
    });
    const keys = new Map(
      [...new Set(reached.map(({ reachers }) => reachers))].map((reachers) => [
        reachers,
        tellsTestsApart(reachers) ? [...reachers].sort().join() : reachers,
      ]),
    );
    const groups = [...groupBy(reached, ({ reachers }) => keys.get(reachers)).values()];
    const rankOf = ([{ mutation, reachers }]: (typeof groups)[number]) =>
      Number(isBroad(reachers)) + draw(0, one.id, mutation.at - one.start);
    const ranked = groups.map((group) => ({ group, rank: rankOf(group) })).sort((a, b) => a.rank - b.rank);
    return inTurns(
      ranked.map(({ group }) =>
        whileFruitful(
          one,
          group.map(({ mutation }) => mutation),
          group[0].reachers,
        ),
      ),
    );
  }

  function* whileFruitful(one: SourceFunction, mutations: Mutation[], reachers: Reachers): Iterable<Candidate> {
    // Where many tests pass by, a gross fault would break too many of them. Where few do, they would miss a subtle one.
    const rankOf = ({ isSubtle, start, text }: Mutation) =>
      Number(isSubtle !== isBroad(reachers)) * 0.6 + draw(0, one.id, start - one.start, text);
    let misses = 0;
    for (const mutation of mutations.toSorted((a, b) => rankOf(a) - rankOf(b))) {
      const candidate = candidateOf({
        kind: 'mutation',
        functions: [one],
        splices: [{ ...mutation, source: one.source }],
        reachers,
      });
      yield candidate;
      const outcome = outcomes.get(candidate.id);
      const isSpent = Array.isArray(outcome)
        ? reachers.size === 1 && tellsTestsApart(reachers) && outcome.length === 1
        : outcome === 'repeat';
      if (isSpent || (typeof outcome === 'string' && ++misses >= MOST_MISSES)) return;
    }
  }

  function* removalOf(one: SourceFunction): Iterable<Candidate> {
    const reachers = reachersAt(reach, one);
    if (!one.removal || !reachers || isBroad(reachers)) return;
    const splices = one.removal.map((splice) => ({ ...splice, source: one.source }));
    yield candidateOf({ kind: 'removal', functions: [one], splices, reachers });
  }

  function* revertsOn(side: Split): Iterable<Candidate> {
    let misses = 0;
    for (const revert of reverts.filter((one) => one.functions.every(({ id }) => sides.get(id) === side))) {
      yield revert;
      misses = typeof outcomes.get(revert.id) === 'string' ? misses + 1 : 0;
      if (misses >= MOST_FAILED_REVERTS) return;
    }
  }

  const combined = new Set(inSuite.flatMap(({ kind, functions = [] }) => (kind === 'combination' ? functions : [])));
  const proven: Record<Split, Part[]> = { train: [], test: [] };

  function lanesOn(side: Split): Record<SynthKind, () => Candidate | undefined> {
    const own = functions.filter(({ id }) => sides.get(id) === side && weights.get(id));
    const inOrder = (lot: string) => {
      const shuffled = own
        .map((one) => ({ one, rank: drawFrom(lot + one.id) }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ one }) => one);
      return [...inTurns([...groupBy(shuffled, ({ source }) => source).values()])];
    };
    const from = (candidates: Iterable<Candidate>) => {
      const iterator = candidates[Symbol.iterator]();
      return (): Candidate | undefined => iterator.next().value;
    };
    return {
      mutation: from(
        inTurns(inOrder('mutation').map((one) => ({ [Symbol.iterator]: () => mutationsOf(one)[Symbol.iterator]() }))),
      ),
      removal: from(inTurns(inOrder('removal').map(removalOf))),
      revert: from(revertsOn(side)),
      combination: () => combine(proven[side], combined),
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
      const first = lighterSide({ train: counts.train + 0.5, test: counts.test + 0.5 }, testShare);
      for (const kind of SynthKind.options.toSorted((a, b) => counts[a] / SHARES[a] - counts[b] / SHARES[b])) {
        for (const split of [first, first === 'test' ? 'train' : 'test'] as const) {
          let candidate = lanes[split][kind]();
          // Two ways to break the code may come to the same.
          while (candidate && outcomes.has(candidate.id)) candidate = lanes[split][kind]();
          if (!candidate) continue;
          count({ kind, split }, 1);
          return { ...candidate, split };
        }
      }
      return undefined;
    },

    settle(candidate: Planned, outcome: Outcome, { isAdded }: { isAdded: boolean }): void {
      outcomes.set(candidate.id, outcome);
      if (!isAdded) count(candidate, -1);
      if (candidate.kind === 'mutation' && Array.isArray(outcome))
        proven[candidate.split].push({ candidate, failing: outcome });
    },
  };
}

function tellsTestsApart(reachers: Reachers): boolean {
  return [...reachers].every((test) => test !== UNKNOWN && test !== MANY && !test.endsWith('::'));
}

/** The first of each, then the second of each, and so on. Nothing is asked for before its turn. */
function* inTurns<T>(lists: Iterable<T>[]): Iterable<T> {
  let live: Iterator<T>[] = [];
  for (const list of lists) {
    const iterator = list[Symbol.iterator]();
    const first = iterator.next();
    if (first.done) continue;
    live.push(iterator);
    yield first.value;
  }
  while (live.length > 0) {
    const round = live;
    live = [];
    for (const iterator of round) {
      const next = iterator.next();
      if (next.done) continue;
      live.push(iterator);
      yield next.value;
    }
  }
}

interface Part {
  candidate: Candidate;
  failing: string[];
}

/** Joins proven mutations, from one file if it can. Each has a failing test of its own, and no function is used twice. */
function combine(proven: Part[], used: Set<string>): Candidate | undefined {
  const functionOf = ({ candidate }: Part) => candidate.functions[0];
  const free = proven
    .slice(-MOST_PARTS_SEEN)
    .filter((part) => !used.has(functionOf(part)?.id ?? ''))
    .reverse();
  const showsMore = (a: Part, b: Part) => a.failing.some((test) => !b.failing.includes(test));
  const fit = (a: Part, b: Part) => functionOf(a)?.id !== functionOf(b)?.id && showsMore(a, b) && showsMore(b, a);

  for (const first of free) {
    const isNear = (part: Part) => Number(functionOf(part)?.source === functionOf(first)?.source);
    const size = drawFrom(first.candidate.id) < 0.25 ? 3 : 2;
    const parts = [first];
    for (const other of free.toSorted((a, b) => isNear(b) - isNear(a))) {
      if (parts.length < size && parts.every((part) => fit(part, other))) parts.push(other);
    }
    if (parts.length < 2) continue;
    const candidates = parts.map(({ candidate }) => candidate);
    const functions = candidates.flatMap((one) => one.functions);
    for (const { id } of functions) used.add(id);
    const reachers = new Set(candidates.flatMap((one) => [...one.reachers]));
    return candidateOf({
      kind: 'combination',
      functions,
      splices: candidates.flatMap(({ splices }) => splices),
      reachers,
    });
  }
  return undefined;
}
