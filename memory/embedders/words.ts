import { type Description, describe, weighTerms } from '../terms.ts';
import { hashedVector, hashText } from './feature-hashing.ts';

/** The id names the stored vectors: change it whenever the same text would get another vector. */
export const WORDS = { id: 'words-1', dimensions: 512 };

/** A vector of unit length for the words of a text. It needs no model and no download. */
export function embedWords(description: Description): Float32Array {
  return embedWeights(weighTerms(describe(description)));
}

export function embedWeights(terms: ReadonlyMap<string, number>): Float32Array {
  const features = new Map<number, number>();
  for (const [term, weight] of terms) features.set(hashText(term), weight);
  return hashedVector(features, WORDS.dimensions);
}
