import type { Keywords } from '../../shapes/code/chunk.ts';
import { synonymsOf } from '../synonyms.ts';
import { type Terms, termsOf, weighTerms } from '../terms.ts';

/** One word of a query. A chunk gets credit for the best of its forms that it holds. */
export interface Concept {
  term: string;
  /** The word and its synonyms, each with what a full match of it is worth. */
  forms: Map<string, number>;
}

export const SYNONYM_STRENGTH = 0.7;
/** From this length a word also matches longer ones, as a synonym does: "slug" finds `slugify`. */
export const SHORTEST_PREFIX = 4;

/** BM25F: how much a word counts in each part of a chunk, and how many words the part usually has. */
const FIELDS = {
  name: { weight: 3, usualLength: 2 },
  summary: { weight: 2, usualLength: 12 },
  comment: { weight: 1, usualLength: 35 },
  body: { weight: 1, usualLength: 45 },
  place: { weight: 1.5, usualLength: 4 },
};
const SATURATION = 1.5;
const LENGTH_EFFECT = 0.75;

export function wordsToLookUp(terms: Terms): string[] {
  return [...weighTerms(terms).keys()].flatMap((term) => [term, ...synonymsOf(term)]);
}

/** The concepts of a query, the most telling first. */
export function toConcepts(terms: Terms, rarityOf: (term: string) => number): Concept[] {
  const concepts = [...weighTerms(terms)].map(([term, weight]) => {
    // A rare synonym of a common word is no better evidence than the word itself.
    const synonyms = synonymsOf(term).map(
      (other) => [other, weight * SYNONYM_STRENGTH * Math.min(rarityOf(other), rarityOf(term))] as const,
    );
    return { term, forms: new Map([[term, weight * rarityOf(term)], ...synonyms]) };
  });
  return concepts.sort((a, b) => worthOf(b) - worthOf(a));
}

/** How strongly a chunk holds each of its words, from 0 towards 1. Its place is its path and its class. */
export function presenceIn(
  { file, fn }: { file: { path: string }; fn?: { container?: string } },
  keywords: Keywords,
): Map<string, number> {
  const place = termsOf(`${fn?.container ?? ''} ${file.path.replace(/\.\w+$/, '')}`);
  const frequencies = new Map<string, number>();
  for (const field of Object.keys(FIELDS) as (keyof typeof FIELDS)[]) {
    const { weight, usualLength } = FIELDS[field];
    const terms = field === 'place' ? place : keywords[field].split(' ');
    const share = weight / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.length) / usualLength);
    for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + share);
  }
  for (const [term, frequency] of frequencies) frequencies.set(term, frequency / (frequency + SATURATION));
  return frequencies;
}

export function scoreKeywords(
  concepts: Concept[],
  presence: Map<string, number>,
  { prefixes }: { prefixes: boolean },
): number {
  let score = 0;
  for (const concept of concepts) {
    let best = 0;
    for (const [form, worth] of concept.forms) best = Math.max(best, worth * (presence.get(form) ?? 0));
    if (prefixes && best === 0 && concept.term.length >= SHORTEST_PREFIX) {
      for (const [term, held] of presence) {
        if (term.startsWith(concept.term)) best = Math.max(best, SYNONYM_STRENGTH * worthOf(concept) * held);
      }
    }
    score += best;
  }
  return score;
}

function worthOf({ term, forms }: Concept): number {
  return forms.get(term) ?? 0;
}
