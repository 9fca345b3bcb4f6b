import { type Description, describe, type Terms } from '../terms.ts';
import { hashedVector, hashText } from './feature-hashing.ts';

/** The id names the stored vectors: change it whenever the same text would get another vector. */
export const WORDS = { id: 'words-1', dimensions: 256 };

const PART_WEIGHTS = { name: 1.5, comment: 1.2, body: 1 } as const;

/** A vector of unit length for the words of a text. It needs no model and no download. */
export function embedWords(description: Description): Float32Array {
  return embedTerms(describe(description));
}

export function embedTerms(terms: Terms): Float32Array {
  const weights = new Map<number, number>();
  for (const part of ['name', 'comment', 'body'] as const) {
    const distinct = new Set(terms[part]);
    for (const term of distinct) {
      const feature = hashText(term);
      // Each part has its share of the whole, however many words it holds.
      weights.set(feature, (weights.get(feature) ?? 0) + PART_WEIGHTS[part] / Math.sqrt(distinct.size));
    }
  }
  return hashedVector(weights, WORDS.dimensions);
}
