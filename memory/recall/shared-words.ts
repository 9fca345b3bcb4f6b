import { termsOf } from '../terms.ts';

/** Words that any request or lesson may hold, whatever it is about. */
const GENERIC = new Set(
  termsOf(
    'add always also change code create existing file fix implement instead make need never new please src update use write',
  ),
);

const MINIMUM_EVIDENCE = 1;

interface Worded {
  text: string;
  /** Where the text came from. */
  background: string;
}

/** The terms of a text that say what it is about. */
export function tellingTerms(text: string): string[] {
  return termsOf(text).filter((term) => !GENERIC.has(term));
}

/** For each item, how much its words bear on `topic`: rare words count most, and 0 is not at all. */
export function scoreByWords(items: Worded[], topic: string, backgroundWeight: number): number[] {
  const wanted = new Map(tellingTerms(topic).map((term) => [term, 1]));
  const matches = matchTerms(items, wanted, backgroundWeight);
  return matches.map(({ evidence, score }) => (evidence < MINIMUM_EVIDENCE ? 0 : score));
}

/** For each item, the weight of the `wanted` terms that it holds. In `score`, rare ones count most. */
export function matchTerms(
  items: Worded[],
  wanted: Map<string, number>,
  backgroundWeight: number,
): { evidence: number; score: number }[] {
  const matches = items.map(({ text, background }) => {
    const shared = new Map<string, number>();
    for (const term of termsOf(background)) if (wanted.has(term)) shared.set(term, backgroundWeight);
    for (const term of termsOf(text)) if (wanted.has(term)) shared.set(term, 1);
    return [...shared].map(([term, weight]) => ({ term, weight: weight * (wanted.get(term) ?? 0) }));
  });

  const holders = new Map<string, number>();
  for (const { term } of matches.flat()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (term: string) => Math.log(1 + items.length / (holders.get(term) ?? 1));

  return matches.map((shared) => ({
    evidence: shared.reduce((sum, { weight }) => sum + weight, 0),
    score: shared.reduce((sum, { term, weight }) => sum + weight * rarity(term), 0),
  }));
}
