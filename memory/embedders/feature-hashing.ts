/** Hashes keep 30 bits, so that V8 holds them as small integers and never boxes them as the keys of a map. */
const HASH_MASK = 0x3fffffff;

/** FNV-1a. Stored vectors depend on it: a change here needs new embedder ids. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return scramble(hash);
}

/** One hash for an ordered pair of hashes. */
export function hashPair(first: number, second: number): number {
  return scramble(Math.imul(first, 0x9e3779b1) + second + 1);
}

/**
 * Folds weighted features into a vector of unit length, or all zeros when there are none.
 * Each feature gets a sign, so that collisions cancel on average and do not make unrelated inputs look alike.
 */
export function hashedVector(weights: ReadonlyMap<number, number>, dimensions: number): Float32Array {
  const vector = new Float32Array(dimensions);
  for (const [feature, weight] of weights) {
    const hash = scramble(feature);
    const slot = (hash >>> 1) % dimensions;
    vector[slot] = (vector[slot] ?? 0) + (hash & 1 ? weight : -weight);
  }
  let squares = 0;
  for (let i = 0; i < dimensions; i++) squares += (vector[i] as number) ** 2;
  const length = Math.sqrt(squares) || 1;
  for (let i = 0; i < dimensions; i++) vector[i] = (vector[i] as number) / length;
  return vector;
}

/** MurmurHash3's finaliser: every bit of the input reaches every bit of the output. */
function scramble(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) & HASH_MASK;
}
