import type { VectorGroup } from '../../store/tables/vectors.ts';

export type { VectorGroup };

export interface Match {
  key: string;
  /** The vector's place in its group. */
  position: number;
  score: number;
}

export interface NearestOptions {
  /** Only these groups are searched. */
  among: ReadonlySet<string>;
  limit: number;
  /** The lowest cosine that counts, itself included. */
  minimum: number;
}

/** One repository's vectors from one embedder. They have unit length, and a group never changes once it is put. */
export interface VectorSpace {
  keys(): Promise<Set<string>>;
  put(groups: VectorGroup[]): Promise<void>;
  get(keys: Iterable<string>): Promise<Map<string, Float32Array[]>>;
  /** For each query, its matches by falling cosine. */
  nearest(queries: Float32Array[], options: NearestOptions): Promise<Match[][]>;
}

export type VectorStore = (space: string) => VectorSpace;

export function cosine(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** A threshold as it applies to 32-bit vectors, whose cosine with themselves can fall just short of 1. */
export function withRoundingSlack(minimum: number): number {
  return minimum - 1e-6;
}
