import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a an and any are as at be been but by can do does for from has have if in into is it its not of on one or our should
  so such than that the their them then there these they this those to was we were when which will with would you your
  async await const def else export false function import let none null param public return returns self true
  undefined var`.split(/\s+/),
);

/** An acronym or its plural, a word, or a word of a script without case: `HTTPServer` is two, `URLs` is one. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu;

const knownTerms = new Map<string, string>();

/** The stemmed words of prose or code, in order. Identifiers are split, so `roundCents` meets "rounding cents". */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of text.match(WORD) ?? []) {
    const term = termOf(word);
    if (term) terms.push(term);
  }
  return terms;
}

/** A text in parts. What it is called says more than what it contains. */
export interface Description {
  name?: string;
  comment?: string;
  body: string;
}

export type Terms = Record<keyof Description, string[]>;

export function describe({ name = '', comment = '', body }: Description): Terms {
  return { name: termsOf(name), comment: termsOf(comment), body: termsOf(body) };
}

/** Empty for a word that says nothing. */
function termOf(written: string): string {
  let term = knownTerms.get(written);
  if (term === undefined) {
    if (knownTerms.size > 50_000) knownTerms.clear();
    const word = written.toLowerCase();
    term = word.length > 1 && !STOP_WORDS.has(word) ? stemmer(word) : '';
    knownTerms.set(written, term);
  }
  return term;
}
