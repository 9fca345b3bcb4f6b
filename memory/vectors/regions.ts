import { onceEach } from '../../config/once-each.ts';
import { hashPair } from '../embedders/feature-hashing.ts';

/**
 * Each map cuts the space by random planes. Two vectors at a cosine of 0.92 lie on one side of a plane 87 times in 100,
 * so they share a region in one map of five, and in none of the maps about once in 900.
 */
const MAPS = 32;
const PLANES_PER_MAP = 12;

const planesByDimensions = new Map<number, Int8Array>();

/** The region of each map in which a vector lies. Near vectors share some, and far ones seldom do. */
export const regionsOf = onceEach((vector: Float32Array): number[] => {
  const planes = planesFor(vector.length);
  const heights = new Float32Array(MAPS * PLANES_PER_MAP);
  for (const [dimension, value] of vector.entries()) {
    if (value === 0) continue;
    const row = dimension * heights.length;
    for (let plane = 0; plane < heights.length; plane++)
      heights[plane] = (heights[plane] as number) + value * (planes[row + plane] as number);
  }
  return Array.from({ length: MAPS }, (_, map) =>
    heights
      .subarray(map * PLANES_PER_MAP, (map + 1) * PLANES_PER_MAP)
      .reduce((region, height) => 2 * region + Number(height > 0), map),
  );
});

function planesFor(dimensions: number): Int8Array {
  const planes =
    planesByDimensions.get(dimensions) ??
    Int8Array.from({ length: dimensions * MAPS * PLANES_PER_MAP }, (_, i) => (hashPair(i, dimensions) & 1 ? 1 : -1));
  planesByDimensions.set(dimensions, planes);
  return planes;
}
