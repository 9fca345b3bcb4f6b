import type { Store } from '../../store/store.ts';
import type { VectorScope } from '../../store/tables/vectors.ts';
import { type Scorer, scorerFor, withRoundingSlack } from './cosine.ts';
import type { Match, VectorGroup, VectorSpace, VectorStore } from './vector-store.ts';

/** Groups read at a time, which bounds memory whatever the size of the repository. */
const GROUPS_PER_READ = 200;

/** Vectors in Burnish's own database, searched exactly by a scan. */
export function sqliteVectors(store: Store, repositoryId: number): VectorStore {
  return {
    space: ({ id, dimensions }) => sqliteSpace(store, { repositoryId, space: `${id}-${dimensions}` }),
    clear: (prefix) => store.vectors.clear(repositoryId, prefix),
  };
}

function sqliteSpace(store: Store, scope: VectorScope): VectorSpace {
  return {
    keys: () => store.vectors.keys(scope),
    put: (groups) => store.vectors.put(scope, groups),

    async get(keys) {
      const groups = await store.vectors.get(scope, keys);
      return new Map(groups.map((group) => [group.key, group.vectors]));
    },

    async nearest(queries, { among, limit, minimum }) {
      const floor = withRoundingSlack(minimum);
      const searches = queries.map((query): Search => ({ score: scorerFor(query), best: [], floor, limit }));
      const keys = queries.length > 0 ? [...among].sort() : [];
      for (let start = 0; start < keys.length; start += GROUPS_PER_READ) {
        const groups = await store.vectors.get(scope, keys.slice(start, start + GROUPS_PER_READ));
        for (const group of groups) for (const search of searches) scan(group, search);
      }
      return searches.map((search) => search.best);
    },
  };
}

interface Search {
  score: Scorer;
  best: Match[];
  /** Rises to the worst of the best, once there are `limit` of them. */
  floor: number;
  limit: number;
}

function scan({ key, vectors }: VectorGroup, search: Search): void {
  const { best, limit } = search;
  for (let position = 0; position < vectors.length; position++) {
    const score = search.score(vectors[position] as Float32Array, search.floor);
    if (score < search.floor) continue;
    best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { key, position, score });
    if (best.length > limit) best.pop();
    search.floor = best[limit - 1]?.score ?? search.floor;
  }
}
