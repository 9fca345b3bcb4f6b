import { termsOf, wordsOf } from '../../terms.ts';

interface Term {
  /** The word that it came from. */
  written: string;
  /** How much it counts for where it stands in the request, and how much in all. */
  place: number;
  weight: number;
}

/** A request, taken apart for the signals. */
export interface Wording {
  text: string;
  terms: Map<string, Term>;
  /** Terms that follow each other. */
  pairs: [string, string][];
  /** Words that look like names in code. */
  names: string[];
  scope?: string;
  /** From 1 for a request that says nothing of its place, such as "fix typo", towards 0. */
  vagueness: number;
  isAboutTests: boolean;
  isAboutDocs: boolean;
}

/** Each of these costs a look in the index. */
const MOST = { characters: 8000, terms: 40, pairs: 24, names: 12 };
/** The first terms count in full. All the others together count as a few, so a long request does not drown the history. */
const LEADING_TERMS = 10;
const WORTH_OF_THE_REST = 5;

/** They say what kind of change it is, or nothing, and not where. */
const GENERIC = new Set(
  termsOf(`fix add feat chore refactor update remove use support improve make allow docs test perf change avoid only
    more new instead bug issue typo handle ensure please about per once also all some after before`),
);
const GENERIC_WEIGHT = 0.25;

const NAME = /[\p{L}_$][\p{L}\d_$]*(?:-\p{L}+)*/gu;
/** In backticks, called, qualified, or capitalised within a sentence. */
const MARKED_AS_CODE = /`([^`\n]{1,80})`|\b(\w+)\(\)|\b(\w+(?:(?:\.|::|#)[a-zA-Z_]+)+)|(?<=[\w,] )([A-Z][a-z]+)\b/g;
const SCOPE = /^\s*(?:\w+\(([^)]{1,40})\)!?:|\[([^\]]{1,40})\]|([\w/.,@ -]{1,30}):)/;

export function readRequest(request: string): Wording {
  const text = request.slice(0, MOST.characters);
  const sequence = wordsOf(text).flatMap((written) => termsOf(written).map((term) => ({ term, written })));

  const terms: Wording['terms'] = new Map();
  const distinct = Math.min(new Set(sequence.map(({ term }) => term)).size, MOST.terms);
  const laterWeight = Math.min(1, WORTH_OF_THE_REST / Math.max(distinct - LEADING_TERMS, 1));
  for (const { term, written } of sequence) {
    if (terms.has(term) || terms.size === MOST.terms) continue;
    const place = terms.size < LEADING_TERMS ? 1 : laterWeight;
    terms.set(term, { written, place, weight: isGeneric(term) ? place * GENERIC_WEIGHT : place });
  }

  const compounds = (text.match(NAME) ?? []).filter((word) => /.[\p{Lu}_-]/u.test(word) && termsOf(word).length > 1);
  const marked = [...text.matchAll(MARKED_AS_CODE)].flatMap(([, ...parts]) => parts.join('').match(/[\w$]+/g) ?? []);
  const title = text.trimStart().split(/\n|\. /, 1)[0] ?? '';
  return {
    text,
    terms,
    pairs: sequence.slice(1, MOST.pairs + 1).map(({ term }, i) => [sequence[i]?.term ?? '', term]),
    names: [...new Set([...compounds, ...marked])].filter((name) => termsOf(name).length > 0).slice(0, MOST.names),
    scope: scopeOf(text),
    vagueness: Math.min(1, 2 / (1 + [...terms.keys()].filter((term) => !isGeneric(term)).length)),
    isAboutTests: /\b(tests?|testing|specs?|flaky|coverage|e2e)\b/i.test(title),
    isAboutDocs: /\b(docs?|document|documentation|readme|changelog|guide|manual|release notes)\b/i.test(title),
  };
}

export function isGeneric(term: string): boolean {
  return GENERIC.has(term);
}

/** The `router` of "fix(router): …", "[router] …" or "router: …". */
export function scopeOf(subject: string): string | undefined {
  return SCOPE.exec(subject)?.slice(1).join('').toLowerCase();
}

/** The first few of some terms as the request wrote them, for a person to read. Its names stay as they are. */
export function quote({ terms }: Wording, chosen: string[]): string {
  const telling = chosen.filter((term) => !isGeneric(term));
  const words = new Set((telling.length > 0 ? telling : chosen).map((term) => terms.get(term)?.written ?? term));
  return [...words]
    .slice(0, 3)
    .map((word) => `"${word}"`)
    .join(', ');
}
