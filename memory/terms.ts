import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a an and any are as at be been but by can do does for from has have if in into is it its not of on one or our should
  so such than that the their them then there these they this those to was we were when which will with would you your
  async await const def else export false function import let none null param public return returns self true
  undefined var`.split(/\s+/),
);

/** An acronym or its plural, a word, or a word of a script without case: `HTTPServer` is two, `URLs` is one. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu;

const stems = new Map<string, string>();

/** The stemmed words of prose or code, in order. Identifiers are split, so `roundCents` meets "rounding cents". */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const written of text.match(WORD) ?? []) {
    const word = written.toLowerCase();
    if (word.length > 1 && !STOP_WORDS.has(word)) terms.push(stemOf(word));
  }
  return terms;
}

function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size > 50_000) stems.clear();
    stem = stemmer(word);
    stems.set(word, stem);
  }
  return stem;
}
