import { termsOf } from '../terms.ts';
import { hashedVector, hashText } from './feature-hashing.ts';

/** The id names the stored vectors: change it whenever the same text would get another vector. */
export const WORDS = { id: 'words-1', dimensions: 512 };

/** A text in parts. What it is called says more than what it contains. */
export interface Description {
  name?: string;
  comment?: string;
  body: string;
}

const PART_WEIGHTS = { name: 3, comment: 1.5, body: 1 } as const;

/** A vector of unit length for the words of a text. It needs no model and no download. */
export function embedWords(description: Description): Float32Array {
  const weights = new Map<number, number>();
  for (const part of ['name', 'comment', 'body'] as const) {
    const terms = new Set(termsOf(description[part] ?? ''));
    for (const term of terms) {
      const feature = hashText(term);
      // Each part has its share of the whole, however many words it holds.
      weights.set(feature, (weights.get(feature) ?? 0) + PART_WEIGHTS[part] / Math.sqrt(terms.size));
    }
  }
  return hashedVector(weights, WORDS.dimensions);
}
