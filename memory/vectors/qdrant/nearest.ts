import { batchesOf } from '../../../config/batches.ts';
import { withRoundingSlack } from '../cosine.ts';
import type { Match, NearestOptions } from '../vector-store.ts';
import type { Collection, Search } from './collection.ts';
import { batchSize, vectorBytes } from './connection.ts';

/** The most keys that are worth sending with every query. */
export const FEW_KEYS = 500;

/** Keeps a batch of exact searches well within the timeout. */
const MOST_QUERIES = 64;
const MATCH_BYTES = 200;

export async function nearestIn(
  collection: Collection,
  queries: Float32Array[],
  options: NearestOptions,
): Promise<Match[][]> {
  const { among, limit } = options;
  const results: Match[][] = [];
  let open = queries.map((vector, at) => ({ vector, at }));

  for (const search of searchesFor(options)) {
    const vectors = open.map((query) => query.vector);
    const answers = await searchInBatches(collection, vectors, search);
    open = open.filter(({ at }, i) => {
      const found = answers[i] ?? [];
      const matches = found.filter((match) => among.has(match.key));
      results[at] = matches.sort(byFallingScore).slice(0, limit);
      const mayBeCrowdedOut = matches.length < limit && found.length === search.limit;
      return mayBeCrowdedOut;
    });
  }
  return results;
}

/**
 * The searches to try in turn. A filter travels with every query, so a long one comes last: first we ask for more
 * matches than are wanted and drop the strangers. The last search admits no stranger, so it settles every query.
 */
function searchesFor({ among, limit, minimum }: NearestOptions): Search[] {
  // The slack also turns Qdrant's ">" into "≥".
  const above = withRoundingSlack(minimum);
  const closed: Search = { selection: { keys: [...among] }, limit, above };
  if (among.size <= FEW_KEYS) return [closed];

  const widened = [2, 16, 128]
    .map((factor) => factor * limit)
    .filter((wider) => wider < among.size)
    .map((wider): Search => ({ selection: {}, limit: wider, above }));
  return [...widened, closed];
}

async function searchInBatches(collection: Collection, queries: Float32Array[], search: Search): Promise<Match[][]> {
  const [first] = queries;
  if (!first) return [];
  const sent = vectorBytes(first.length) + Buffer.byteLength(JSON.stringify(search.selection));
  const size = Math.min(MOST_QUERIES, batchSize(sent), batchSize(search.limit * MATCH_BYTES));

  const answers: Match[][] = [];
  for (const batch of batchesOf(queries, size)) answers.push(...(await collection.search(batch, search)));
  return answers;
}

/** Equal scores are ordered as in SQLite. */
function byFallingScore(a: Match, b: Match): number {
  if (a.score !== b.score) return b.score - a.score;
  if (a.key !== b.key) return a.key < b.key ? -1 : 1;
  return a.position - b.position;
}
