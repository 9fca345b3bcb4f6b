import type { PastCommit } from '../../history/past.ts';
import type { Wording } from './request.ts';

/** A past commit that shares terms with the request. */
export interface Alike {
  /** How many commits came after it. */
  age: number;
  /** The cosine of their terms. */
  similarity: number;
  /** Each shared term, with 1 if it is in the subject and less if it is in the body. */
  shared: [term: string, strength: number][];
}

const BODY_STRENGTH = 0.35;
/** A word that all of ten commits use is not yet a common one. */
const UNSEEN_COMMITS = 100;

/** Old commits tell less, but never nothing: one that is 500 commits old counts half. */
export function freshness(age: number): number {
  return (1 + age / 300) ** -0.7;
}

/** Compares a request with the messages of past commits. */
export function compareWithPast(past: PastCommit[], { terms }: Wording) {
  const subjects = past.map((commit) => commit.terms.split(' '));
  const uses = new Map<string, number>();
  for (const subject of subjects) {
    for (const term of subject) uses.set(term, (uses.get(term) ?? 0) + 1);
  }
  const tellingOf = (term: string) => 1 - Math.log1p(uses.get(term) ?? 0) / Math.log(past.length + UNSEEN_COMMITS);
  // A generic word is common in subjects, which discounts it enough.
  const asked = new Map([...terms].map(([term, { place }]) => [term, place * tellingOf(term)]));
  const length = Math.hypot(...asked.values());

  const alike: Alike[] = [];
  past.forEach(({ bodyTerms }, age) => {
    const subject = subjects[age] ?? [];
    const shared: Alike['shared'] = [];
    for (const term of subject) if (asked.has(term)) shared.push([term, 1]);
    for (const term of bodyTerms.split(' ')) if (asked.has(term)) shared.push([term, BODY_STRENGTH]);
    if (shared.length === 0) return;

    let product = 0;
    let squares = subject.reduce((sum, term) => sum + tellingOf(term) ** 2, 0);
    for (const [term, strength] of shared) {
      product += strength * tellingOf(term) * (asked.get(term) ?? 0);
      if (strength < 1) squares += strength * tellingOf(term) ** 2;
    }
    alike.push({ age, shared, similarity: product / length / Math.sqrt(squares) });
  });
  return { alike, tellingOf };
}

export type Likeness = ReturnType<typeof compareWithPast>;
