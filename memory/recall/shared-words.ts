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

/** For each item, how much its words bear on `topic`: rare words count most, and 0 is not at all. */
export function scoreByWords(items: Worded[], topic: string, backgroundWeight: number): number[] {
  const wanted = new Set(termsOf(topic).filter((term) => !GENERIC.has(term)));
  const matches = items.map(({ text, background }) => {
    const shared = new Map<string, number>();
    for (const term of termsOf(background)) if (wanted.has(term)) shared.set(term, backgroundWeight);
    for (const term of termsOf(text)) if (wanted.has(term)) shared.set(term, 1);
    return [...shared];
  });

  const holders = new Map<string, number>();
  for (const [term] of matches.flat()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (term: string) => Math.log(1 + items.length / (holders.get(term) ?? 1));

  return matches.map((shared) => {
    if (shared.reduce((sum, [, weight]) => sum + weight, 0) < MINIMUM_EVIDENCE) return 0;
    return shared.reduce((sum, [term, weight]) => sum + weight * rarity(term), 0);
  });
}
