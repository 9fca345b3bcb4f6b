import type { Store } from '../../store/store.ts';
import { cosine, type Match, type VectorStore, withRoundingSlack } from './vector-store.ts';

/** Groups read at a time, which bounds memory whatever the size of the repository. */
const GROUPS_PER_READ = 500;

/** Vectors in Burnish's own database, searched exactly by a scan. */
export function sqliteVectors(store: Store, repositoryId: number): VectorStore {
  return (space) => {
    const scope = { repositoryId, space };
    return {
      keys: () => store.vectors.keys(scope),
      put: (groups) => store.vectors.put(scope, groups),

      async get(keys) {
        const groups = await store.vectors.get(scope, keys);
        return new Map(groups.map((group) => [group.key, group.vectors]));
      },

      async nearest(queries, { among, limit, minimum }) {
        const searches = queries.map((query) => ({ query, best: [] as Match[], floor: withRoundingSlack(minimum) }));
        const keys = queries.length > 0 ? [...among].sort() : [];
        for (let start = 0; start < keys.length; start += GROUPS_PER_READ) {
          for (const { key, vectors } of await store.vectors.get(scope, keys.slice(start, start + GROUPS_PER_READ))) {
            vectors.forEach((vector, position) => {
              for (const search of searches) {
                const score = cosine(search.query, vector);
                if (score >= search.floor) keepBest(search, { key, position, score }, limit);
              }
            });
          }
        }
        return searches.map((search) => search.best);
      },
    };
  };
}

function keepBest(search: { best: Match[]; floor: number }, match: Match, limit: number): void {
  const { best } = search;
  best.splice(best.findLastIndex((other) => other.score >= match.score) + 1, 0, match);
  if (best.length > limit) best.pop();
  search.floor = best[limit - 1]?.score ?? search.floor;
}
