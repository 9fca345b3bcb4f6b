import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a an and any are as at be been but by can do does for from has have if in into is it its not of on one or our should
  so such than that the their them then there these they this those to was we were when which will with would you your
  async await const def else export false function import let none null param public return returns self true
  undefined var`.split(/\s+/),
);

/** An acronym or its plural, a word, or a word of a script without case: `HTTPServer` is two, `URLs` is one. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu;

/** Chinese and Japanese put no spaces between words, so their text is found by pairs of characters. */
const UNSPACED = /^[\u3040-\u30ff\u3400-\u9fff]{3}/;

const knownTerms = new Map<string, string>();

/** The stemmed words of prose or code, in order. Identifiers are split, so `roundCents` meets "rounding cents". */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    for (const piece of UNSPACED.test(word) ? pairsIn(word) : [word]) {
      const term = termOf(piece);
      if (term) terms.push(term);
    }
  }
  return terms;
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** A text in parts. What it is called says more than what it contains. */
export interface Description {
  name?: string;
  comment?: string;
  body: string;
}

/** `summary` is the start of the comment, before its parameters and examples. */
export type Terms = Record<keyof Description | 'summary', string[]>;

const END_OF_SUMMARY = /\n[\s*/#]*(@\w|:\w+|>>>|```|(Args|Arguments|Parameters|Returns|Raises|Examples?):?\s*\n)/;
const PART_WEIGHTS = { name: 0.6, summary: 1, comment: 0.6, body: 1 } as const;

export function describe({ name = '', comment = '', body }: Description): Terms {
  const summary = comment.split(END_OF_SUMMARY, 1)[0] ?? '';
  return { name: termsOf(name), summary: termsOf(summary), comment: termsOf(comment), body: termsOf(body) };
}

/** How much each word says about a text. Each part has its share of the whole, however many words it holds. */
export function weighTerms(terms: Terms): Map<string, number> {
  const weights = new Map<string, number>();
  for (const part of ['name', 'summary', 'comment', 'body'] as const) {
    const counts = new Map<string, number>();
    for (const term of terms[part]) counts.set(term, (counts.get(term) ?? 0) + 1);
    let squares = 0;
    for (const count of counts.values()) squares += (1 + Math.log(count)) ** 2;
    const scale = PART_WEIGHTS[part] / Math.sqrt(squares);
    for (const [term, count] of counts) weights.set(term, (weights.get(term) ?? 0) + scale * (1 + Math.log(count)));
  }
  return weights;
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

function pairsIn(run: string): string[] {
  return Array.from({ length: run.length - 1 }, (_, i) => run.slice(i, i + 2));
}
