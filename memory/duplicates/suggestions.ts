import type { Suggestion } from '../../store/shapes/findings.ts';
import {
  type IndexedFile,
  identityOf,
  isFunction,
  type Located,
  overlaps,
  placeOf,
  sharesLanguage,
} from '../index/located.ts';
import { blend } from '../search/blend.ts';
import { termsOf } from '../terms.ts';
import { cosine } from '../vectors/cosine.ts';
import { type Change, type Scope, withVectors } from './change.ts';
import type { Embedded } from './lineage.ts';
import { roundedCosine } from './pairs.ts';

const CANDIDATES = 5;
const SHARES = { keywords: 0.5, vector: 0.5 };
const MOST_TERMS = 32;

/**
 * For each of `functions`, the existing ones that are described most like it. A rewrite shares no structure
 * with its original, but it does share a purpose, and so its words.
 */
export async function suggestHelpers(
  functions: Embedded[],
  change: Change,
  others: IndexedFile[],
  { index, tests }: Scope,
): Promise<Suggestion[]> {
  if (functions.length === 0) return [];
  const added = new Set(change.after.filter((fn) => !change.earlierSelves.has(fn)).map(identityOf));
  const kept = change.after.filter((fn) => change.earlierSelves.has(fn)).map((fn) => fn.file);
  const files = [...others.filter((file) => file.functionCount > 0), ...new Set(kept)];

  const vectors = await index.vectorsOf('description', functions);
  const texts = await index.textOf(functions, { withComment: true });
  const queries = functions.map((fn, i) => ({
    vector: vectors[i] as Float32Array,
    terms: [...new Set(termsOf(`${fn.symbol} ${texts[i]}`))].slice(0, MOST_TERMS),
    prefixes: [],
  }));

  const canReplace = (fn: Embedded) => (other: Located) => {
    const isReusedAlready = fn.fn.calls.includes(other.symbol);
    const isExisting = !added.has(identityOf(other)) && !overlaps(fn, other);
    return isExisting && !isReusedAlready && sharesLanguage(fn, other) && (tests || !other.fn?.isTest);
  };
  const lists = await blend(index, queries, { files, shares: SHARES });

  const suggestions: Suggestion[] = [];
  for (const [i, fn] of functions.entries()) {
    const best = (lists[i] ?? [])
      .map((hit) => hit.chunk)
      .filter(isFunction)
      .filter(canReplace(fn))
      .slice(0, CANDIDATES);
    const candidates = (await withVectors(best, index)).map((other) => ({
      ...placeOf(other),
      similarity: roundedCosine(cosine(fn.vector, other.vector)),
    }));
    if (candidates.length > 0) suggestions.push({ ...placeOf(fn), candidates });
  }
  return suggestions;
}
