/** For vectors of unit length. */
export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** A threshold as it applies to 32-bit vectors, whose cosine with themselves can fall just short of 1. */
export function withRoundingSlack(minimum: number): number {
  return minimum - 1e-6;
}

/** The cosine of a fixed query with `vector`. Any value under `floor` may stand in for one that is. */
export type Scorer = (vector: Float32Array, floor: number) => number;

const BLOCK = 16;

/** For comparing one query with very many vectors. */
export function scorerFor(query: Float32Array): Scorer {
  const used = Int32Array.from([...query.keys()].filter((i) => query[i] !== 0));
  if (used.length < query.length / 3) {
    return (vector) => {
      let sum = 0;
      for (let i = 0; i < used.length; i++) {
        const at = used[i] as number;
        sum += (query[at] as number) * (vector[at] as number);
      }
      return sum;
    };
  }

  // Between unit vectors the squared distance is 2 - 2·cosine and only grows, so a far one is given up early.
  return (vector, floor) => {
    if (floor < 0.5) return cosine(query, vector);
    const farthest = 2 - 2 * floor + 1e-4;
    let distance = 0;
    for (let start = 0; start < query.length; start += BLOCK) {
      const end = Math.min(start + BLOCK, query.length);
      for (let i = start; i < end; i++) distance += ((query[i] as number) - (vector[i] as number)) ** 2;
      if (distance > farthest) return -1;
    }
    return cosine(query, vector);
  };
}
