import type { CodeIndex } from '../index/code-index.ts';
import { type Hit, type IndexedFile, identityOf } from '../index/located.ts';

export interface Query {
  vector: Float32Array;
  terms: string[];
  prefixes: string[];
}

export interface Shares {
  keywords: number;
  vector: number;
}

const CANDIDATES = 100;

/** For each query, the chunks that its keywords or its vector find, best first. Each signal is scaled so that its best hit gets its share. */
export async function blend(
  index: CodeIndex,
  queries: Query[],
  { files, shares }: { files: IndexedFile[]; shares: Shares },
): Promise<Hit[][]> {
  const byKeywords = await index.matching(queries, { files, limit: CANDIDATES });
  const byVector = await index.nearest(
    'description',
    queries.map((query) => query.vector),
    { files, limit: CANDIDATES, minimum: 0.01 },
  );

  return queries.map((_, i) => {
    const hits = new Map<string, Hit>();
    const add = (found: Hit[], share: number) => {
      const best = found[0]?.score ?? 0;
      // A chunk that a full list lacks scored less than its last, so that is where the scale starts.
      const floor = found.length >= CANDIDATES ? (found.at(-1)?.score ?? 0) : 0;
      for (const { chunk, score } of found) {
        const hit = hits.get(identityOf(chunk)) ?? { chunk, score: 0 };
        hit.score += share * (best > floor ? (score - floor) / (best - floor) : 1);
        hits.set(identityOf(chunk), hit);
      }
    };

    const keywordHits = byKeywords[i] ?? [];
    add(keywordHits, shares.keywords);
    // Hashed words also meet by chance. Where the keywords found all there is, what they did not find is such a case.
    const isExhaustive = !index.knowsMeaning && keywordHits.length < CANDIDATES;
    add(
      (byVector[i] ?? []).filter(({ chunk }) => !isExhaustive || hits.has(identityOf(chunk))),
      shares.vector,
    );
    return [...hits.values()].sort(byFallingScore);
  });
}

export function byFallingScore(a: Hit, b: Hit): number {
  return b.score - a.score;
}
