import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Cache } from '../../store/cache.ts';
import { forEachVector, type Packed } from '../../store/tables/caches/packed-vectors.ts';
import type { SpaceKey } from '../../store/tables/caches/vectors.ts';
import { type Scorer, scorerFor, withRoundingSlack } from './cosine.ts';
import type { Match, VectorSpace, VectorStore } from './vector-store.ts';

/** Groups read at a time, which bounds memory whatever the size of the repository. */
const GROUPS_PER_READ = 200;
/** More than this are found sooner by listing all. */
const FEW_KEYS = 2000;

/** Vectors in Burnish's own database, searched exactly by a scan. */
export function sqliteVectors(cache: Cache, repositoryId: number): VectorStore {
  return {
    space: ({ id, dimensions }) => sqliteSpace(cache, { repositoryId, space: `${id}-${dimensions}` }),
    clear: (prefix) => cache.vectors.clear(repositoryId, prefix),
  };
}

function sqliteSpace(cache: Cache, spaceKey: SpaceKey): VectorSpace {
  return {
    isShared: false,
    keys: (among) => cache.vectors.keys(spaceKey, among && among.length <= FEW_KEYS ? among : undefined),
    put: (groups) => cache.vectors.put(spaceKey, groups),
    remove: (keys) => cache.vectors.remove(spaceKey, keys),

    async get(keys) {
      const groups = await cache.vectors.get(spaceKey, keys);
      return new Map(groups.map((group) => [group.key, unpack(group)]));
    },

    async nearest(queries, { among, limit, minimum }) {
      const floor = withRoundingSlack(minimum);
      const searches = queries.map((query): Search => ({ score: scorerFor(query), best: [], floor, limit }));
      if (queries.length === 0) return [];
      for await (const groups of cache.vectors.scan(spaceKey, among, GROUPS_PER_READ)) {
        for (const group of groups.filter(({ key }) => among.has(key))) {
          forEachVector(group, (vector, position) => {
            for (const search of searches) {
              const score = search.score(vector, search.floor);
              if (score >= search.floor) keep(search, { key: group.key, position, score });
            }
          });
        }
        await letOthersRun();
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

function keep(search: Search, match: Match): void {
  const { best, limit } = search;
  best.splice(best.findLastIndex((other) => comesBefore(other, match)) + 1, 0, match);
  if (best.length > limit) best.pop();
  search.floor = best[limit - 1]?.score ?? search.floor;
}

/** Equal scores go by key, so that the order of storage plays no part. */
function comesBefore(a: Match, b: Match): boolean {
  return a.score === b.score ? a.key <= b.key : a.score > b.score;
}

function unpack(group: Packed): Float32Array[] {
  const vectors: Float32Array[] = [];
  forEachVector(group, (vector) => vectors.push(vector.slice()));
  return vectors;
}
