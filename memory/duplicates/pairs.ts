import type { Duplicate } from '../../store/shapes/attempt.ts';
import { type IndexedFile, identityOf, isFunction, overlaps, placeOf } from '../index/located.ts';
import { cosine, scorerFor, withRoundingSlack } from '../vectors/cosine.ts';
import { type Change, type Scope, touchedBy, withVectors } from './change.ts';
import { couldReplace } from './exemptions.ts';
import type { Embedded } from './lineage.ts';
import type { BaseMoves } from './moved-base.ts';

export interface Pair {
  copy: Embedded;
  original: Embedded;
  similarity: number;
  /** Both are new, so which is called the copy is only a matter of order. */
  isMutual?: boolean;
}

const MATCHES_PER_FUNCTION = 20;

export function pairOf(copy: Embedded, original: Embedded): Pair {
  return { copy, original, similarity: cosine(copy.vector, original.vector) };
}

export function toDuplicate({ copy, original, similarity }: Pair): Duplicate {
  return { ...placeOf(copy), similarity: roundedCosine(similarity), original: placeOf(original) };
}

export function roundedCosine(similarity: number): number {
  return Number(similarity.toFixed(4));
}

/** Each function that the change makes a copy of another, with its best original: in the base, or in the change's own files. */
export async function findPairs(
  change: Change,
  { others, arrived, departed }: BaseMoves & { others: IndexedFile[] },
  { index, threshold, tests }: Scope,
): Promise<Pair[]> {
  const { after, earlierSelves } = change;
  const minimum = withRoundingSlack(threshold);
  const touched = touchedBy(change);

  const hits = await index.nearest(
    'structure',
    touched.map((fn) => fn.vector),
    { files: others, limit: MATCHES_PER_FUNCTION, minimum: threshold },
  );
  const found = hits
    .flat()
    .map((hit) => hit.chunk)
    .filter(isFunction)
    .filter(({ fn }) => tests || !fn.isTest);
  const outside = new Map((await withVectors(found, index)).map((fn) => [identityOf(fn), fn]));

  // Of two alike functions in one change, the younger is the copy: edited ones come before added ones, then by place.
  const ages = new Map(touched.map((fn, i) => [fn, earlierSelves.has(fn) ? i : touched.length + i]));
  const ageOf = (fn: Embedded) => ages.get(fn) ?? -1;
  const isAdded = (fn: Embedded) => ages.has(fn) && !earlierSelves.has(fn);
  const own = new Set(after);
  const nearby = [...after.filter((fn) => !departed.has(fn)), ...arrived];
  const wasAlike = (fn: Embedded, other: Embedded) => {
    const before = earlierSelves.get(fn);
    const otherBefore = own.has(other) ? earlierSelves.get(other) : other;
    return !!before && !!otherBefore && cosine(before.vector, otherBefore.vector) >= minimum;
  };

  const pairs: Pair[] = [];
  for (const [i, fn] of touched.entries()) {
    const scoreOf = scorerFor(fn.vector);
    const inside = nearby.filter((other) => ageOf(other) < ageOf(fn) && scoreOf(other.vector, minimum) >= minimum);
    const [best] = [...(hits[i] ?? []).flatMap((hit) => outside.get(identityOf(hit.chunk)) ?? []), ...inside]
      .filter((other) => couldReplace(other, fn) && !wasAlike(fn, other))
      .map((other) => pairOf(fn, other))
      .sort((a, b) => Number(isAdded(a.original)) - Number(isAdded(b.original)) || b.similarity - a.similarity);
    if (best) pairs.push({ ...best, isMutual: isAdded(best.original) });
  }

  // A copied function brings copies of the functions inside it, and is one finding.
  return pairs.filter((pair, i) => !pairs.slice(0, i).some((outer) => overlaps(outer.copy, pair.copy)));
}
