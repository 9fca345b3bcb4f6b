// What only a store on a shared server has to get right.
import { describe, expect, inject, test } from 'vitest';
import { collectionName } from '../../memory/vectors/qdrant/names.ts';
import { checkQdrant, qdrantVectors } from '../../memory/vectors/qdrant/qdrant.ts';
import { EAST, group, keysOf, numbered, placesNearEast, scoring, unit } from '../support/vector-contract.ts';
import { faultsOf, type SentRequest } from './openapi.ts';
import { watchedServer } from './watched-server.ts';

const isSearch = ({ path }: SentRequest) => path.endsWith('/points/query/batch');
const isUpsert = ({ path }: SentRequest) => path.endsWith('/points?wait=true');
const unavailable = (text: string) => ({ kind: 'unavailable', message: expect.stringContaining(text) });

/** One space as two processes see it. */
function sharedSpace(dimensions = 3) {
  const server = watchedServer();
  const embedder = { id: `${server.prefix}s`, dimensions };
  const open = () => qdrantVectors({ ...server.options, tenant: 'ours' }).space(embedder);
  return { server, space: open(), rival: open(), path: `/collections/${collectionName(embedder)}` };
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

describe('beside another process', () => {
  test('losing the race to create a collection is no failure', async () => {
    const { server, space, rival } = sharedSpace();
    server.before(
      ({ method }) => method === 'PUT',
      () => rival.put([group('theirs', EAST)]),
    );
    await space.put([group('ours', EAST)]);
    expect(await space.keys()).toEqual(new Set(['ours', 'theirs']));
  });

  test('a strict collection that was left without its indexes gets them', async () => {
    const { server, space, path } = sharedSpace();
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
    const { server, space, rival } = sharedSpace();
    const ours = numbered('ours', 600, (i) => scoring(0.9 - i / 1000));
    await space.put(ours);
    server.before(isSearch, () => rival.put(numbered('theirs', 100, () => EAST)));
    expect(await placesNearEast(space, { among: keysOf(ours), limit: 2 })).toEqual(['ours0#0', 'ours1#0']);
  });

  test('a group whose writing was cut short is nowhere to be seen, until it is put again', async () => {
    const { server, space, rival } = sharedSpace();
    const whole = numbered('whole', 600, () => scoring(0));
    const cut = group('cut', scoring(0.9), EAST);
    await space.put(whole);
    server.before(
      (request) => isUpsert(request) && request.body.includes('"position":0'),
      () => Promise.reject(new Error('The process was killed.')),
    );
    await expect(rival.put([cut])).rejects.toThrow();

    const search = { among: keysOf([...whole, cut]), minimum: 0.5 };
    expect(await space.keys()).toEqual(keysOf(whole));
    expect(await space.get(['cut'])).toEqual(new Map());
    expect(await placesNearEast(space, search)).toEqual([]);
    await space.put([cut]);
    expect(await placesNearEast(space, search)).toEqual(['cut#1', 'cut#0']);
  });
});

describe('when the server is wiped', () => {
  const among = new Set(['a']);

  test('groups that were in use are reported lost, until they are put again', async () => {
    const { server, space, rival } = sharedSpace();
    await rival.put([group('a', EAST)]);
    await space.keys();
    await server.wipe();

    expect(await space.keys()).toEqual(new Set());
    await expect(space.get(among)).rejects.toMatchObject(unavailable('lost vectors'));
    await expect(placesNearEast(space, { among })).rejects.toMatchObject(unavailable('lost vectors'));
    await space.put([group('a', EAST)]);
    expect(await placesNearEast(space, { among })).toEqual(['a#0']);
  });

  test('a search under way fails', async () => {
    const { server, space } = sharedSpace();
    await space.put([group('a', EAST)]);
    server.before(isSearch, server.wipe);
    await expect(placesNearEast(space, { among })).rejects.toMatchObject(unavailable('deleted while in use'));
  });

  test('a search under way fails even if another process has made the collection again', async () => {
    const { server, space, rival } = sharedSpace();
    await space.put([group('a', EAST)]);
    server.before(isSearch, () => server.wipe().then(() => rival.keys()));
    await expect(placesNearEast(space, { among })).rejects.toMatchObject(unavailable('lost vectors'));
  });
});

describe('requests', () => {
  test('stay far under the size limit', async () => {
    const { server, space } = sharedSpace(3072);
    const vectors = Array<Float32Array>(200).fill(unit(...Array.from({ length: 3072 }, (_, i) => -i)));
    await space.put([{ key: 'a', vectors }]);
    await space.nearest(vectors, { among: new Set(['a']), limit: 1, minimum: 0 });
    expect(Math.max(...server.sent.map(({ body }) => body.length))).toBeLessThan(4 * 1024 * 1024);
  });

  test('search exactly, and carry no long filter however many of 30,000 groups are searched', async () => {
    const { server, space } = sharedSpace();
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
