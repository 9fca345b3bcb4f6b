import { groupBy } from '../../config/group-by.ts';
import { pairUp } from '../../config/shortlists.ts';
import type { LocatedFunction } from '../index/located.ts';
import { scorerFor, withRoundingSlack } from '../vectors/cosine.ts';
import { regionsOf } from '../vectors/regions.ts';

/** A function with its structural vector. */
export interface Embedded extends LocatedFunction {
  vector: Float32Array;
}

export const signsOfStructure = ({ vector }: Embedded): number[] => regionsOf(vector);

const ANY_COSINE = -2;

/**
 * Pairs the functions of a change's files with their earlier selves. Each earlier function is used once,
 * so of a function that was moved and copied, one of the two is new.
 */
export function traceLineage(before: Embedded[], after: Embedded[], threshold: number): Map<Embedded, Embedded> {
  const earlierSelves = new Map<Embedded, Embedded>();
  const unclaimed = new Set(before);

  const pairBy = (keyOf: (fn: Embedded) => string, minimum: number) => {
    const candidates = groupBy(unclaimed, keyOf);
    const scorerOf = (fn: Embedded) => {
      const scoreOf = scorerFor(fn.vector);
      return (old: Embedded) => {
        const score = scoreOf(old.vector, minimum);
        return score >= minimum ? score : undefined;
      };
    };
    const unpaired = after.filter((fn) => !earlierSelves.has(fn));
    for (const [key, functions] of groupBy(unpaired, keyOf)) {
      const group = candidates.get(key);
      for (const [fn, old] of group ? pairUp(functions, group, { signsOf: signsOfStructure, scorerOf }) : []) {
        earlierSelves.set(fn, old);
        unclaimed.delete(old);
      }
    }
  };

  const nameOf = ({ fn, symbol }: Embedded) => `${fn.container}\0${symbol}`;
  const placeOf = (fn: Embedded) => `${fn.file.path}\0${nameOf(fn)}`;
  const alike = withRoundingSlack(threshold);
  pairBy((fn) => `${placeOf(fn)}\0${fn.fn.digest}`, ANY_COSINE); // untouched
  pairBy(placeOf, alike); // edited a little
  pairBy((fn) => fn.symbol, alike); // moved
  pairBy(() => '', alike); // renamed, even if its old name now serves a wrapper
  pairBy(placeOf, ANY_COSINE); // rewritten in place
  pairBy(nameOf, ANY_COSINE); // moved and rewritten
  return earlierSelves;
}
