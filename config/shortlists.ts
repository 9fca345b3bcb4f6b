// Comparing each of many things with each of many others, in linear time.

/** Something that two things which are alike tend to share, such as a word. */
export type Sign = string | number;

export interface Shortlisting<T> {
  signsOf(item: T): Sign[];
  /** By default, as for an item. */
  signsOfCandidate?(candidate: T): Sign[];
  /** How many candidates an item gets, where there are many of both. */
  most: number;
  /** Of too many candidates with one sign, an item gets those at its own place in the order, and not the first. */
  inStep?: boolean;
}

const FEW = 500;

/**
 * Each item with the candidates that are worth comparing it with, in their order. While either side has only a few hundred,
 * that is all of them. Beyond that it is those that share its signs, and a rare sign counts before a common one.
 */
export function* shortlists<T>(items: T[], candidates: T[], options: Shortlisting<T>): Generator<[T, T[]]> {
  const { signsOf, signsOfCandidate = signsOf, most, inStep = false } = options;
  if (Math.min(items.length, candidates.length) <= FEW) {
    for (const item of items) yield [item, candidates];
    return;
  }

  const holders = placesBySign(candidates.map(signsOfCandidate));
  const signs = items.map(signsOf);
  const askers = placesBySign(signs);
  const served = new Map<Sign, number>();
  for (const [index, item] of items.entries()) {
    const lists = [...new Set(signs[index])].map((sign) => {
      const rank = served.get(sign) ?? 0;
      served.set(sign, rank + 1);
      return { places: holders.get(sign) ?? [], around: inStep ? rank / (askers.get(sign)?.length ?? 1) : 0 };
    });
    yield [item, sample(lists, most).map((place) => candidates[place] as T)];
  }
}

function placesBySign(signsOfEach: Sign[][]): Map<Sign, number[]> {
  const places = new Map<Sign, number[]>();
  for (const [place, signs] of signsOfEach.entries()) {
    for (const sign of new Set(signs)) {
      const known = places.get(sign);
      if (known) known.push(place);
      else places.set(sign, [place]);
    }
  }
  return places;
}

/** Each list has an even share of `most`, and leaves what it does not need to the longer ones. */
function sample(lists: { places: number[]; around: number }[], most: number): number[] {
  const chosen = new Set<number>();
  lists.sort((a, b) => a.places.length - b.places.length);
  for (const [index, { places, around }] of lists.entries()) {
    const share = Math.ceil((most - chosen.size) / (lists.length - index));
    const start = Math.max(0, Math.min(Math.round(around * places.length - share / 2), places.length - share));
    for (const place of places.slice(start, start + share)) chosen.add(place);
  }
  return [...chosen].sort((a, b) => a - b);
}

export interface Pairing<T> extends Pick<Shortlisting<T>, 'signsOf'> {
  /** Scores the candidates for one item; undefined for one that it cannot be paired with. */
  scorerOf(item: T): (candidate: T) => number | undefined;
}

const MOST_COMPARED = 100;
/** A round that pairs less of what was left is the last, so that all rounds together cost a few times the first. */
const LEAST_PROGRESS = 0.1;

/** Pairs items with candidates one to one, the best scores first. */
export function pairUp<T>(items: T[], candidates: T[], { signsOf, scorerOf }: Pairing<T>): Map<T, T> {
  const pairs = new Map<T, T>();
  const unclaimed = new Set(candidates);
  for (let left = items; left.length > 0; ) {
    const options: { item: T; candidate: T; score: number }[] = [];
    for (const [item, shortlist] of shortlists(left, [...unclaimed], { signsOf, most: MOST_COMPARED, inStep: true })) {
      const scoreOf = scorerOf(item);
      for (const candidate of shortlist) {
        const score = scoreOf(candidate);
        if (score !== undefined) options.push({ item, candidate, score });
      }
    }
    for (const { item, candidate } of options.sort((a, b) => b.score - a.score)) {
      if (!pairs.has(item) && unclaimed.delete(candidate)) pairs.set(item, candidate);
    }

    const unpaired = left.filter((item) => !pairs.has(item));
    left = unpaired.length <= left.length * (1 - LEAST_PROGRESS) ? unpaired : [];
  }
  return pairs;
}
