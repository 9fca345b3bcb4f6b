// What every vector store must do. SQLite and Qdrant run the same tests.
import { describe, expect, test } from 'vitest';
import { cosine } from '../../memory/vectors/cosine.ts';
import type {
  Match,
  NearestOptions,
  VectorGroup,
  VectorSpace,
  VectorStore,
} from '../../memory/vectors/vector-store.ts';

export interface Backend {
  /** Opens a repository's store, as a new process would. */
  open(repository: string): Promise<VectorStore>;
  /** Starts every space id of the test, so that a shared server can be cleaned up. */
  prefix: string;
}

export function unit(...values: number[]): Float32Array {
  const length = Math.hypot(...values);
  return Float32Array.from(values, (value) => value / length);
}

/** A vector whose cosine with `EAST` is `score`. */
export const scoring = (score: number): Float32Array => unit(score, Math.sqrt(1 - score ** 2), 0);

export const EAST = unit(1, 0, 0);
const NORTH = unit(0, 1, 0);
const ZERO = new Float32Array(3);

export const group = (key: string, ...vectors: Float32Array[]): VectorGroup => ({ key, vectors });

export const numbered = (name: string, count: number, vectorOf: (i: number) => Float32Array): VectorGroup[] =>
  Array.from({ length: count }, (_, i) => group(`${name}${i}`, vectorOf(i)));

export const keysOf = (groups: VectorGroup[]): Set<string> => new Set(groups.map(({ key }) => key));

const placeOf = ({ key, position }: Omit<Match, 'score'>): string => `${key}#${position}`;

/** The places that match `EAST`, as "key#position". */
export async function placesNearEast(space: VectorSpace, options: Partial<NearestOptions> = {}): Promise<string[]> {
  const among = options.among ?? (await space.keys());
  const [matches = []] = await space.nearest([EAST], { limit: 10, minimum: -1, ...options, among });
  return matches.map(placeOf);
}

/** The same vectors on every run. */
function randomVectors(dimensions: number): () => Float32Array {
  let state = 1;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647 - 0.5;
  };
  return () => unit(...Array.from({ length: dimensions }, next));
}

/** `backend` is called in each test, and gives empty storage. */
export function vectorContract(backend: () => Promise<Backend>): void {
  async function opened() {
    const { open, prefix } = await backend();
    return {
      space: async (id: string, { repository = 'ours', dimensions = 3 } = {}) =>
        (await open(repository)).space({ id: prefix + id, dimensions }),
      clear: async (start: string) => (await open('ours')).clear(prefix + start),
      open,
      prefix,
    };
  }

  async function spaceWith(groups: VectorGroup[]): Promise<VectorSpace> {
    const space = await (await opened()).space('space', { dimensions: groups[0]?.vectors[0]?.length });
    await space.put(groups);
    return space;
  }

  test('a removed group is gone, and the others stay', async () => {
    const space = await spaceWith([group('a', EAST, NORTH), group('b', EAST)]);
    await space.remove(['a', 'unknown']);
    expect(await space.keys(['a', 'b'])).toEqual(new Set(['b']));
    expect(await placesNearEast(space)).toEqual(['b#0']);
  });

  describe('storing', () => {
    test('a new space is empty', async () => {
      const space = await spaceWith([]);
      expect(await space.get(['a'])).toEqual(new Map());
      expect(await space.keys(['a'])).toEqual(new Set());
      expect(await space.keys()).toEqual(new Set());
    });

    test('another process gets the groups that it asks for, in order and bit for bit', async () => {
      const { space } = await opened();
      const vectors = [unit(1, 2, 3), ZERO, unit(-1, 1e-20, 7)];
      await (await space('s')).put([group('a', ...vectors), group('b', EAST)]);

      const later = await space('s');
      expect(await later.get(['a', 'a', 'absent'])).toEqual(new Map([['a', vectors]]));
      expect(await later.get([])).toEqual(new Map());
      expect(await later.keys()).toEqual(new Set(['a', 'b']));
    });

    test('putting a group again, even in the same call or at the same time, stores it once', async () => {
      const { space } = await opened();
      const writers = await Promise.all([space('s'), space('s'), space('s')]);
      const twice = [group('a', EAST, NORTH), group('a', EAST, NORTH)];
      await Promise.all(writers.map((writer) => writer.put(twice)));
      await writers[0].put(twice);
      expect(await placesNearEast(writers[1])).toEqual(['a#0', 'a#1']);
    });

    test('keys may hold any characters', async () => {
      const groups = ['', '0', 'A', 'a', 'a b/"c"\n', "%_'", '名前😀'].map((key) => group(key, EAST));
      const space = await spaceWith(groups);
      expect(await space.keys()).toEqual(keysOf(groups));
      for (const { key } of groups)
        expect(await placesNearEast(space, { among: new Set([key]) })).toEqual([`${key}#0`]);
    });

    test('a group too large for one request comes back whole', async () => {
      const vectors = Array.from({ length: 1200 }, randomVectors(1536));
      const space = await spaceWith([{ key: 'large', vectors }]);

      const stored = (await space.get(['large'])).get('large') ?? [];
      const bytes = (list: Float32Array[]) =>
        Buffer.concat(list.map((vector) => new Uint8Array(vector.slice().buffer)));
      expect(bytes(stored).equals(bytes(vectors))).toBe(true);
      const found = await space.nearest(vectors.slice(-20), { among: new Set(['large']), limit: 5, minimum: 1 });
      expect(found.flat().map((match) => match.position)).toEqual([...vectors.keys()].slice(-20));
    });
  });

  describe('nearest', () => {
    test('each query gets its own matches, by falling cosine', async () => {
      const space = await spaceWith([group('a', scoring(0.6), EAST), group('b', scoring(0.8))]);
      const match = (key: string, position: number, score: number) => ({
        key,
        position,
        score: expect.closeTo(score, 5),
      });
      const options = { among: new Set(['a', 'b']), limit: 10, minimum: 0.5 };
      expect(await space.nearest([EAST, unit(0, 0, 1), NORTH], options)).toEqual([
        [match('a', 1, 1), match('b', 0, 0.8), match('a', 0, 0.6)],
        [],
        [match('a', 0, 0.8), match('b', 0, 0.6)],
      ]);
      expect(await space.nearest([], options)).toEqual([]);
    });

    test.each([1, 0.92, 0.5, 0, -0.5])(
      'a cosine of exactly %d counts, and one just under does not',
      async (minimum) => {
        const space = await spaceWith([group('at', scoring(minimum)), group('under', scoring(minimum - 1e-5))]);
        expect(await placesNearEast(space, { minimum })).toEqual(['at#0']);
      },
    );

    test('a zero vector scores 0, as a query and as a match', async () => {
      const space = await spaceWith([group('zero', ZERO), group('east', EAST)]);
      const options = { among: await space.keys(), limit: 10 };
      expect(await placesNearEast(space, { minimum: 0.01 })).toEqual(['east#0']);
      expect(await placesNearEast(space, { minimum: 0 })).toEqual(['east#0', 'zero#0']);
      expect(await space.nearest([ZERO], { ...options, minimum: 0.01 })).toEqual([[]]);
      const all = await space.nearest([ZERO], { ...options, minimum: 0 });
      expect(all.flat().map((match) => match.score)).toEqual([0, 0]);
    });

    test.each([0, 1, 29, 30, 31])('a limit of %d keeps the best of 30', async (limit) => {
      const groups = numbered('g', 30, (i) => scoring(1 - i / 100));
      const best = groups.slice(0, limit).map(({ key }) => `${key}#0`);
      expect(await placesNearEast(await spaceWith(groups), { limit })).toEqual(best);
    });

    test('only the groups in `among` are searched', async () => {
      const space = await spaceWith([group('removed', EAST), group('kept', scoring(0.5))]);
      expect(await placesNearEast(space, { among: new Set(['kept']), limit: 1 })).toEqual(['kept#0']);
      expect(await placesNearEast(space, { among: new Set() })).toEqual([]);
    });

    test('hundreds of closer groups outside a large `among` crowd nothing out', async () => {
      const kept = numbered('kept', 600, (i) => scoring(0.9 - i / 1000));
      const space = await spaceWith([...kept, ...numbered('removed', 600, () => EAST)]);
      expect(await placesNearEast(space, { among: keysOf(kept), limit: 2 })).toEqual(['kept0#0', 'kept1#0']);
    });

    test('the answer is that of a full scan, whatever share of the groups is searched', async () => {
      const random = randomVectors(16);
      const groups = numbered('g', 6000, random);
      const queries = Array.from({ length: 70 }, random);
      const space = await spaceWith(groups);
      expect((await space.keys()).size).toBe(6000);
      expect((await space.get(keysOf(groups))).size).toBe(6000);

      for (const count of [3, 500, 501, 3000, 5990, 6000]) {
        const searched = groups.slice(0, count);
        const scan = (query: Float32Array) =>
          searched
            .flatMap(({ key, vectors }) => vectors.map((v, position) => ({ key, position, score: cosine(query, v) })))
            .filter(({ score }) => score >= 0.3)
            .sort((a, b) => b.score - a.score)
            .slice(0, 4);
        const found = await space.nearest(queries, { among: keysOf(searched), limit: 4, minimum: 0.3 });
        expect(found.map((list) => list.map(placeOf))).toEqual(queries.map((query) => scan(query).map(placeOf)));
      }
    });
  });

  describe('isolation', () => {
    test('repositories share nothing, not even under one key', async () => {
      const { space } = await opened();
      const [ours, theirs] = [await space('s'), await space('s', { repository: 'theirs' })];
      await ours.put([group('a', NORTH)]);
      await theirs.put([group('a', EAST, EAST), group('b', EAST)]);

      expect(await ours.keys()).toEqual(new Set(['a']));
      expect(await ours.get(['a', 'b'])).toEqual(new Map([['a', [NORTH]]]));
      expect(await placesNearEast(ours, { minimum: 0.5 })).toEqual([]);
    });

    test('spaces share nothing, however alike or odd their ids', async () => {
      const { space } = await opened();
      const ids = ['org/m:v1', 'org_m_v1', 'Org/m:v1', '模型 ?*', `${'long'.repeat(80)}1`, `${'long'.repeat(80)}2`];
      for (const id of ids) await (await space(id)).put([group(id, EAST)]);
      for (const id of ids) expect(await (await space(id)).keys()).toEqual(new Set([id]));
    });

    test('an embedder whose dimensions change starts afresh', async () => {
      const { space } = await opened();
      const [narrow, wide] = [await space('s', { dimensions: 8 }), await space('s', { dimensions: 16 })];
      const [short, long] = [randomVectors(8)(), randomVectors(16)()];
      await narrow.put([group('a', short)]);
      expect(await wide.keys()).toEqual(new Set());
      await wide.put([group('a', long)]);
      expect([await narrow.get(['a']), await wide.get(['a'])]).toEqual([
        new Map([['a', [short]]]),
        new Map([['a', [long]]]),
      ]);
    });
  });

  describe('clear', () => {
    test("removes this repository's spaces with that prefix, in any dimensions, and no others", async () => {
      const { space, clear } = await opened();
      const doomed = [await space('a/'), await space('a/1'), await space('a/1', { dimensions: 2 })];
      const spared = [
        await space('a_1'),
        await space('A/1'),
        await space('ba/'),
        await space('a/', { repository: 'x' }),
      ];
      for (const each of [...doomed, ...spared]) await each.put([group('g', each === doomed[2] ? unit(1, 0) : EAST)]);

      await clear('a/');
      for (const each of doomed) expect(await each.keys()).toEqual(new Set());
      for (const each of spared) expect(await each.keys()).toEqual(new Set(['g']));
    });

    test('leaves a space that is empty and can be filled again', async () => {
      const { open, prefix } = await opened();
      const store = await open('ours');
      await store.clear(prefix);
      const space = store.space({ id: `${prefix}s`, dimensions: 3 });
      await space.put([group('a', EAST, EAST)]);

      await store.clear(prefix);
      expect(await space.get(['a'])).toEqual(new Map());
      expect(await space.keys(['a'])).toEqual(new Set());
      await space.put([group('a', NORTH)]);
      expect(await placesNearEast(space)).toEqual(['a#0']);
    });
  });
}
