import type { Located } from '../index/code-index.ts';
import { cosine, withRoundingSlack } from '../vectors/cosine.ts';

/** A function with its structural vector. */
export interface Embedded extends Located {
  vector: Float32Array;
}

export function identityOf({ file, position }: Located): string {
  return `${position}:${file.path}`;
}

/**
 * Pairs the functions of a change's files with their earlier selves. Each earlier function is used once,
 * so of a function that was moved and copied, one of the two is new.
 */
export function traceLineage(before: Embedded[], after: Embedded[], threshold: number): Map<Embedded, Embedded> {
  const earlierSelves = new Map<Embedded, Embedded>();
  const unclaimed = new Set(before);

  const pairBy = (keyOf: (fn: Embedded) => string, minimum: number) => {
    const candidates = new Map<string, Embedded[]>();
    for (const old of unclaimed) candidates.set(keyOf(old), [...(candidates.get(keyOf(old)) ?? []), old]);

    const pairs = after
      .filter((fn) => !earlierSelves.has(fn))
      .flatMap((fn) =>
        (candidates.get(keyOf(fn)) ?? [])
          .map((old) => ({ fn, old, score: cosine(fn.vector, old.vector) }))
          .filter((pair) => pair.score >= minimum),
      );
    for (const { fn, old } of pairs.sort((a, b) => b.score - a.score)) {
      if (!earlierSelves.has(fn) && unclaimed.delete(old)) earlierSelves.set(fn, old);
    }
  };

  const nameOf = (fn: Embedded) => `${fn.file.path}\0${fn.container}\0${fn.symbol}`;
  const alike = withRoundingSlack(threshold);
  pairBy((fn) => `${nameOf(fn)}\0${fn.digest}`, Number.NEGATIVE_INFINITY); // untouched
  pairBy(nameOf, Number.NEGATIVE_INFINITY); // edited in place
  pairBy((fn) => fn.symbol, alike); // moved
  pairBy(() => '', alike); // renamed
  return earlierSelves;
}
