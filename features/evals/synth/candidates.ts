// The candidates of each kind, in the order in which they are worth trying.
import { groupBy } from '../../../config/group-by.ts';
import { draw } from '../../../rewards/maths/draw.ts';
import type { Miss } from '../../../shapes/evals/suite.ts';
import { type Candidate, candidateOf } from './candidate.ts';
import type { Mutation } from './mutations.ts';
import { type Reach, type Reachers, reachersAt, testsAmong } from './reach.ts';
import type { SourceFunction } from './sources.ts';

/** Code that the same tests reach is left alone after this many misses. */
const MOST_MISSES = 2;
const MOST_FAILED_REVERTS = 4;
/** How far back among the proven mutations a combination looks for its parts. */
const MOST_PARTS_SEEN = 100;

/** The failing tests of a task, or why there is none. */
export type Outcome = string[] | Miss;

export interface Knowledge {
  reach: Reach;
  /** By candidate. A list looks here after each of its own, to learn whether the next is worth a run. */
  outcomes: Map<string, Outcome>;
  /** Whether so many tests get there that a fault is slow to prove, and may break most of them. */
  isBroad(reachers: Reachers): boolean;
}

/** Files take turns, and so do the functions in them. Code that most tests reach has one turn in five. */
export function mutationsAmong(functions: SourceFunction[], known: Knowledge): Iterable<Candidate> {
  const ordered = spreadOut(functions, 'mutation');
  const where = (isBroad: boolean) => inTurns(ordered.map((one) => mutationsOf(one, known, isBroad)));
  const narrow = where(false);
  return inTurns([narrow, narrow, narrow, narrow, where(true)]);
}

/** Mutations that the same tests reach tend to fail the same tests, so such groups take turns. */
function* mutationsOf(one: SourceFunction, known: Knowledge, isBroad: boolean): Iterable<Candidate> {
  const reached = one.mutations.flatMap((mutation) => {
    const reachers = reachersAt(known.reach, one, mutation.at);
    if (!reachers || known.isBroad(reachers) !== isBroad) return [];
    // Where many tests pass by, a gross fault would break too many. Where few do, they would miss a subtle one.
    const lot = draw(0, one.id, mutation.start - one.start, mutation.text);
    return { mutation, reachers, rank: lot + (mutation.isSubtle === isBroad ? 0 : 0.6) };
  });
  const groups = groupBy(
    reached.sort((a, b) => a.rank - b.rank),
    ({ reachers }) => (areNamed(reachers) ? [...reachers].sort().join() : reachers),
  );
  yield* inTurns([...groups.values()].map((group) => whileFruitful(one, group, known)));
}

function* whileFruitful(
  one: SourceFunction,
  group: { mutation: Mutation; reachers: Reachers }[],
  { outcomes }: Knowledge,
): Iterable<Candidate> {
  let misses = 0;
  for (const { mutation, reachers } of group) {
    const splices = [{ ...mutation, source: one.source }];
    const candidate = candidateOf({ kind: 'mutation', functions: [one], splices, reachers });
    yield candidate;

    const outcome = outcomes.get(candidate.id);
    if (outcome === 'repeat' || (typeof outcome === 'string' && ++misses >= MOST_MISSES)) return;
    // The next fault that is noticed here would most likely fail all of these tests too.
    if (Array.isArray(outcome) && areNamed(reachers) && outcome.length >= reachers.size) return;
  }
}

function areNamed(reachers: Reachers): boolean {
  return testsAmong(reachers)?.every(({ test }) => test !== '') ?? false;
}

export function* removalsAmong(functions: SourceFunction[], { reach, isBroad }: Knowledge): Iterable<Candidate> {
  for (const one of spreadOut(functions, 'removal')) {
    const reachers = reachersAt(reach, one);
    if (!one.removal || !reachers || isBroad(reachers)) continue;
    const splices = one.removal.map((splice) => ({ ...splice, source: one.source }));
    yield candidateOf({ kind: 'removal', functions: [one], splices, reachers });
  }
}

/** The likeliest come first, so a run of misses ends them. */
export function* promisingReverts(reverts: Candidate[], { outcomes }: Knowledge): Iterable<Candidate> {
  let misses = 0;
  for (const revert of reverts) {
    yield revert;
    misses = typeof outcomes.get(revert.id) === 'string' ? misses + 1 : 0;
    if (misses >= MOST_FAILED_REVERTS) return;
  }
}

export interface ProvenMutation {
  candidate: Candidate;
  broken: SourceFunction;
  failing: string[];
}

/** Joins two or three, from one file if it can. Each has a failing test of its own, and no function is used twice. */
export function combinationOf(proven: ProvenMutation[], used: Set<string>): Candidate | undefined {
  const free = proven.slice(-MOST_PARTS_SEEN).filter(({ broken }) => !used.has(broken.id));
  const showsMore = (a: ProvenMutation, b: ProvenMutation) => a.failing.some((test) => !b.failing.includes(test));
  const fit = (a: ProvenMutation, b: ProvenMutation) =>
    a.broken.id !== b.broken.id && showsMore(a, b) && showsMore(b, a);

  for (const first of free.toReversed()) {
    const nearness = ({ broken }: ProvenMutation) => Number(broken.source === first.broken.source);
    const size = draw(0, 'parts', first.candidate.id) < 0.25 ? 3 : 2;
    const parts = [first];
    for (const other of free.toSorted((a, b) => nearness(b) - nearness(a))) {
      if (parts.length < size && parts.every((part) => fit(part, other))) parts.push(other);
    }
    if (parts.length < 2) continue;

    for (const { broken } of parts) used.add(broken.id);
    return candidateOf({
      kind: 'combination',
      functions: parts.map(({ broken }) => broken),
      splices: parts.flatMap(({ candidate }) => candidate.splices),
      reachers: new Set(parts.flatMap(({ candidate }) => [...candidate.reachers])),
    });
  }
  return undefined;
}

function spreadOut(functions: SourceFunction[], lot: string): SourceFunction[] {
  const drawn = functions.map((one) => ({ one, rank: draw(0, lot, one.id) })).sort((a, b) => a.rank - b.rank);
  return [...inTurns([...groupBy(drawn, ({ one }) => one.source).values()])].map(({ one }) => one);
}

/** The first of each, then the second of each, and so on. Nothing is asked for before its turn. */
function* inTurns<T>(lists: Iterable<T>[]): Iterable<T> {
  let live = lists.map((list) => list[Symbol.iterator]());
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
