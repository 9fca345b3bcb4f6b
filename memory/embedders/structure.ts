import type { CodeFunction } from '../functions/cut.ts';
import { hashedVector } from './feature-hashing.ts';

/** The id names the stored vectors: change it whenever the same function would get another vector. */
export const STRUCTURE = { id: 'structure-1', dimensions: 256 };

/**
 * The squared weight of one component that all vectors share. It maps the cosine `c` of two shapes to
 * `BASELINE + (1 - BASELINE) * c`, which puts the line between an edited copy and other code at 0.92.
 */
const BASELINE = 0.3;

/** A vector of unit length for how a function is built, whatever it and its variables are called. */
export function embedStructure({ shape }: CodeFunction): Float32Array {
  const hashed = hashedVector(shape, STRUCTURE.dimensions - 1);
  const isEmpty = hashed.every((value) => value === 0);
  const scale = Math.sqrt(1 - BASELINE);

  const vector = new Float32Array(STRUCTURE.dimensions);
  vector[0] = isEmpty ? 1 : Math.sqrt(BASELINE);
  for (let index = 0; index < hashed.length; index++) vector[index + 1] = (hashed[index] ?? 0) * scale;
  return vector;
}
