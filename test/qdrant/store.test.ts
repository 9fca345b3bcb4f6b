// What only a store on a shared server has to get right.
import { describe, expect, inject, test } from 'vitest';
import { collectionName } from '../../memory/vectors/qdrant/names.ts';
import { checkQdrant } from '../../memory/vectors/qdrant/qdrant.ts';
import { EAST, group, keysOf, numbered, placesNearEast, scoring, unit } from '../support/vector-contract.ts';
import { faultsOf, type SentRequest } from './openapi.ts';
import { isSearch, watchedServer } from './watched-server.ts';

const isUpsertOfHead = ({ path, body }: SentRequest) =>
  path.endsWith('/points?wait=true') && body.includes('"position":0');
const unavailable = (text: string) => ({ kind: 'unavailable', message: expect.stringContaining(text) });

/** One space as two machines see it. `anew` is a new process of the first. */
async function sharedSpace(dimensions = 3) {
  const server = watchedServer();
  const embedder = { id: `${server.prefix}s`, dimensions };
  const [ours, theirs] = [await server.machine(), await server.machine()];
  const anew = () => ours('shop').space(embedder);
  const path = `/collections/${collectionName(embedder)}`;
  return { server, space: anew(), anew, rival: theirs('shop').space(embedder), path };
}

test('the check names the version', async () => {
  expect(await checkQdrant(watchedServer().options)).toMatch(/^Qdrant \S*\d+\.\d+\S* at http/);
});

test.skipIf(!inject('qdrantKey'))('the check fails with a wrong key', async () => {
  const check = checkQdrant({ ...watchedServer().options, apiKey: 'wrong' });
  await expect(check).rejects.toMatchObject(unavailable('QDRANT_API_KEY'));
});

test.skipIf(!faultsOf)("requests are checked against Qdrant's OpenAPI document", () => {
  const check = (path: string, body: object) =>
    faultsOf?.({ method: 'POST', path: `/collections/c/points/${path}`, body: JSON.stringify(body) });
  expect(check('scroll', { limit: 1 })).toEqual([]);
  expect(check('scroll', { limt: 1 })).toHaveLength(1);
  expect(check('scroll', { filter: { must: [{ key: 'k', match: { anything: [] } }] } })).toHaveLength(1);
  expect(check('scroll?wait=true', {})).toHaveLength(1);
  expect(check('search', {})).toHaveLength(1);
});

describe('beside another machine', () => {
  test('losing the race to create a collection is no failure', async () => {
    const { server, space, rival } = await sharedSpace();
    server.before(
      ({ method }) => method === 'PUT',
      () => rival.put([group('theirs', EAST)]),
    );
    await space.put([group('ours', EAST)]);
    expect(await space.keys()).toEqual(new Set(['ours', 'theirs']));
  });

  test('a strict collection that was left without its indexes gets them', async () => {
    const { server, space, path } = await sharedSpace();
    await server.send('PUT', path, {
      vectors: { size: 3, distance: 'Dot' },
      strict_mode_config: { enabled: true, unindexed_filtering_retrieve: false, unindexed_filtering_update: false },
    });
    const filter = { must: [{ key: 'tenant', match: { value: 'ours' } }] };
    expect((await server.send('POST', `${path}/points/scroll`, { filter })).status).toBe(400);

    await space.put([group('a', EAST)]);
    expect(await placesNearEast(space)).toEqual(['a#0']);
  });

  test('groups added during a search neither leak into it nor crowd it out', async () => {
    const { server, space, rival } = await sharedSpace();
    const ours = numbered('ours', 600, (i) => scoring(0.9 - i / 1000));
    await space.put(ours);
    server.before(isSearch, () => rival.put(numbered('theirs', 100, () => EAST)));
    expect(await placesNearEast(space, { among: keysOf(ours), limit: 2 })).toEqual(['ours0#0', 'ours1#0']);
  });

  test('a group whose writing was cut short is nowhere to be seen, until it is put again', async () => {
    const { server, space, rival } = await sharedSpace();
    const cut = group('cut', EAST, ...Array(5000).fill(scoring(0)));
    await space.put([group('whole', scoring(0.5))]);
    server.before(isUpsertOfHead, () => Promise.reject(new Error('The process was killed.')));
    await expect(rival.put([cut])).rejects.toThrow();

    expect(await space.keys(['whole', 'cut'])).toEqual(new Set(['whole']));
    expect(await space.get(['cut'])).toEqual(new Map());
    await space.put([cut]);
    expect(await placesNearEast(space, { minimum: 0.5 })).toEqual(['cut#0', 'whole#0']);
  });

  test('a group that is removed while it is written ends up whole', async () => {
    const { server, space, rival } = await sharedSpace();
    server.before(isUpsertOfHead, () => rival.remove(['long']));
    await space.put([group('long', ...Array(5000).fill(scoring(0)), EAST)]);
    expect(await placesNearEast(space, { minimum: 0.5 })).toEqual(['long#5000']);
  });

  test('the removal of other groups fails no search', async () => {
    const { server, space, rival } = await sharedSpace();
    await space.put([group('a', EAST), group('old', EAST)]);
    server.before(isSearch, () => rival.remove(['old']));
    expect(await placesNearEast(space, { among: new Set(['a']) })).toEqual(['a#0']);
  });

  test('a group that was away only while the server searched is found', async () => {
    const { server, space, rival } = await sharedSpace();
    await space.put([group('a', EAST)]);
    server.before(isSearch, async () => {
      await rival.remove(['a']);
      server.before(
        (request) => !isSearch(request),
        () => rival.put([group('a', EAST)]),
      );
    });
    expect(await placesNearEast(space, { among: new Set(['a']) })).toEqual(['a#0']);
  });
});

type Shared = Awaited<ReturnType<typeof sharedSpace>>;
const deleting =
  (filter: object) =>
  ({ server, path }: Shared) =>
    server.send('POST', `${path}/points/delete?wait=true`, { filter });
const refilledAfter = (lose: (shared: Shared) => Promise<unknown>) => async (shared: Shared) => {
  await lose(shared);
  await shared.rival.put(numbered('new', 5, () => EAST));
};

describe.each([
  ['the collection is dropped, and filled by another', refilledAfter(({ server }) => server.wipe())],
  ['the collection is emptied, and filled by another', refilledAfter(deleting({}))],
  ['another prunes it, and adds others', refilledAfter(({ rival }) => rival.remove(['a']))],
  ['its points are deleted by hand', deleting({ must: [{ key: 'key', match: { value: 'a' } }] })],
])('a group is lost: %s', (_, lose) => {
  const among = new Set(['a']);

  test('old and new processes miss it, and refuse to search it until it is put again', async () => {
    const shared = await sharedSpace();
    const { space, anew } = shared;
    await space.put([group('a', EAST), group('b', EAST)]);
    await lose(shared);

    for (const each of [anew(), space]) {
      expect(await each.keys(['a'])).toEqual(new Set());
      await expect(placesNearEast(each, { among })).rejects.toMatchObject(unavailable('lost vectors'));
    }
    await space.put([group('a', EAST)]);
    expect(await placesNearEast(space, { among })).toEqual(['a#0']);
  });

  test('a search under way fails', async () => {
    const shared = await sharedSpace();
    await shared.space.put([group('a', EAST)]);
    shared.server.before(isSearch, () => lose(shared));
    await expect(placesNearEast(shared.space, { among })).rejects.toMatchObject(unavailable('lost vectors'));
  });
});

test('a search fails if its collection is dropped under it', async () => {
  const { server, space } = await sharedSpace();
  await space.put([group('a', EAST)]);
  server.before(isSearch, server.wipe);
  await expect(placesNearEast(space)).rejects.toMatchObject(unavailable('deleted while in use'));
});

describe('requests', () => {
  test('for a search do not grow with what is stored, on any machine that has looked once', async () => {
    const { server, space, anew, rival } = await sharedSpace();
    const groups = numbered('g', 6000, (i) => scoring(i / 6000));
    const traffic: number[] = [];
    for (const count of [600, 6000]) {
      const among = keysOf(groups.slice(0, count));
      await space.put(groups.slice(0, count));
      await rival.keys([...among]);
      await rival.put([group(`beside ${count}`, EAST)]);
      for (const each of [space, anew(), rival]) {
        const search = () => each.keys([...among]).then(() => placesNearEast(each, { among }));
        traffic.push(await server.trafficOf(search));
      }
    }
    expect(Math.max(...traffic)).toBeLessThan(Math.min(...traffic) * 1.1);
  });

  test('stay far under the size limit', async () => {
    const { server, space } = await sharedSpace(3072);
    const vectors = Array<Float32Array>(200).fill(unit(...Array.from({ length: 3072 }, (_, i) => -i)));
    await space.put([{ key: 'a', vectors }]);
    await space.nearest(vectors, { among: new Set(['a']), limit: 1, minimum: 0 });
    expect(Math.max(...server.sent.map(({ body }) => body.length))).toBeLessThan(4 * 1024 * 1024);
  });

  test('search exactly, and carry no long filter however many of 30,000 groups are searched', async () => {
    const { server, space } = await sharedSpace();
    const groups = numbered('a-key-as-long-as-the-hash-of-a-blob-', 30_000, (i) => unit(1, Math.sin(i), Math.cos(i)));
    const queries = groups.slice(0, 100).flatMap(({ vectors }) => vectors);
    await space.put(groups);

    for (const count of [5, 15_000, 29_995]) {
      const found = await space.nearest(queries, { among: keysOf(groups.slice(0, count)), limit: 5, minimum: -1 });
      expect(found.flat()).toHaveLength(500);
    }
    const searches: object[] = server.sent.filter(isSearch).flatMap(({ body }) => JSON.parse(body).searches);
    for (const search of searches) {
      expect(search).toMatchObject({ params: { exact: true } });
      expect(JSON.stringify(search).length).toBeLessThan(1000);
    }
  });
});
