import type { VectorGroup } from '../../store/tables/caches/vectors.ts';

export type { VectorGroup };

export interface Match {
  key: string;
  /** The vector's place in its group. */
  position: number;
  score: number;
}

export interface NearestOptions {
  /** Only these groups are searched. They must be stored: a shared space throws if one has gone. */
  among: ReadonlySet<string>;
  limit: number;
  /** The lowest cosine that counts, itself included. */
  minimum: number;
}

/**
 * One repository's vectors from one embedder. They have unit length or are all zeros.
 * A group is never empty, and never changes once it is put.
 */
export interface VectorSpace {
  /** Other machines may add and remove groups at any time. */
  isShared: boolean;
  /**
   * The groups that are stored whole. A store may leave out those that are not `among` these.
   * A shared one has to ask its server about each that is absent, every time.
   */
  keys(among?: string[]): Promise<Set<string>>;
  put(groups: VectorGroup[]): Promise<void>;
  remove(keys: string[]): Promise<void>;
  get(keys: Iterable<string>): Promise<Map<string, Float32Array[]>>;
  /** For each query, its matches by falling cosine. */
  nearest(queries: Float32Array[], options: NearestOptions): Promise<Match[][]>;
}

/** One repository's vectors. A store that cannot answer throws: it never answers "nothing". */
export interface VectorStore {
  /** Spaces that differ in id or in dimensions share nothing. */
  space(embedder: { id: string; dimensions: number }): VectorSpace;
  /** Removes every space whose id starts with `prefix`. */
  clear(prefix: string): Promise<void>;
}
