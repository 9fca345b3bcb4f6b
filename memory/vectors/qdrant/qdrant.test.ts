// Failures and addresses, which need no Qdrant. The rest is tested in test/qdrant.
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Problem } from '../../../config/problem.ts';
import { openStore } from '../../../store/store.ts';
import { folderWith } from '../../../test/support/unit.ts';
import { checkQdrant, qdrantVectors } from './qdrant.ts';

const apiKey = 'a-secret-key';
const EAST = Float32Array.of(1, 0);
const HEALTHY = { version: '1.18.0', result: { collections: [] } };

beforeEach(() => void vi.spyOn(console, 'warn'));
afterEach(() => {
  const warnings = [...vi.mocked(console.warn).mock.calls];
  vi.restoreAllMocks();
  vi.useRealTimers();
  expect(warnings).toEqual([]);
});

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, apiKey, server, stop };
}

function answering(status: number, body: string | object, headers = {}): RequestListener {
  return (_, response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
}

async function vectorsAt(options: { url: string; apiKey: string }) {
  const store = await openStore(await folderWith());
  onTestFinished(() => store.close());
  return qdrantVectors({ ...options, tenant: 't', receipts: store.cache.receipts });
}

async function problemOf(work: Promise<unknown>): Promise<string> {
  const error = await work.catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(Problem);
  expect(error).toMatchObject({ kind: 'unavailable', message: expect.not.stringContaining(apiKey) });
  return (error as Problem).message;
}

async function expectEverythingToFail(options: { url: string; apiKey: string }, reason: RegExp): Promise<void> {
  const store = await vectorsAt(options);
  const space = store.space({ id: 's', dimensions: 2 });
  const operations = [
    checkQdrant(options),
    store.clear(''),
    space.keys(),
    space.put([{ key: 'a', vectors: [EAST] }]),
    space.get(['a']),
    space.nearest([EAST], { among: new Set(['a']), limit: 1, minimum: 0 }),
  ];
  for (const message of await Promise.all(operations.map(problemOf))) expect(message).toMatch(reason);
}

describe('every operation fails with the cause and the remedy', () => {
  test('when the server is down', async () => {
    const stopped = await serve(() => {});
    stopped.stop();
    await expectEverythingToFail(stopped, /cannot be reached \(fetch failed: .*ECONNREFUSED.*Start it/);
  });

  test.each([
    [
      'a key that is refused',
      answering(401, { status: { error: `No ${apiKey}` } }),
      /401 \(No \[key\]\).*QDRANT_API_KEY/,
    ],
    ['a web page', answering(200, '<html>Welcome</html>'), /not Qdrant's.*QDRANT_URL/],
    ["another service's JSON", answering(200, { result: {} }), /not Qdrant's/],
    ['broken JSON', answering(200, '{"result":', { 'content-type': 'application/json' }), /not Qdrant's/],
    ["another service's 404", answering(404, '<html>No</html>'), /404.*QDRANT_URL/],
    ['a full disk', answering(507, { status: { error: 'No space left' } }), /507 \(No space left\).*disk/],
    ['lasting throttling', answering(429, '', { 'retry-after': '0' }), /429.*Try again/],
    ['a lasting outage', answering(503, ''), /503.*Try again/],
  ])('on %s', async (_, listener, reason) => {
    await expectEverythingToFail(await serve(listener), reason);
  });
});

test('throttling, an outage and a dropped connection are waited out', async () => {
  const faults: RequestListener[] = [
    answering(429, '', { 'retry-after': '1' }),
    answering(503, ''),
    (request) => request.socket.destroy(),
  ];
  const mock = await serve((request, response) => (faults.shift() ?? answering(200, HEALTHY))(request, response));
  expect(await checkQdrant(mock)).toBe(`Qdrant 1.18.0 at ${mock.url}`);
});

test('a server that hangs is given up on', async () => {
  const mock = await serve(() => {});
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const problem = problemOf(checkQdrant(mock));
  await once(mock.server, 'request');
  vi.advanceTimersByTime(60_000);
  expect(await problem).toContain('did not answer within 60 seconds');
});

test.each(['acknowledged', 'wait_timeout'])('a write that is only %s fails', async (status) => {
  const result = { exists: true, payload_schema: { tenant: {}, key: {}, position: {} }, points: [], status };
  const store = await vectorsAt(await serve(answering(200, { result })));
  const put = store.space({ id: 's', dimensions: 2 }).put([{ key: 'a', vectors: [EAST] }]);
  expect(await problemOf(put)).toContain(`did not complete a write (${status})`);
});

describe('the address', () => {
  // No request leaves these tests: their hosts and ports are not ours.
  const stubFetch = () => vi.spyOn(globalThis, 'fetch').mockImplementation(async () => Response.json(HEALTHY));

  test.each([
    ['http://q.invalid:6333/', 'http://q.invalid:6333/collections'],
    ['http://q.invalid', 'http://q.invalid/collections'],
    ['https://q.invalid', 'https://q.invalid/collections'],
    ['https://q.invalid:443', 'https://q.invalid/collections'],
    [' HTTPS://q.invalid:6333/behind/proxy// ', 'https://q.invalid:6333/behind/proxy/collections'],
    ['http://[2001:db8::1]:6333', 'http://[2001:db8::1]:6333/collections'],
  ])('"%s" means what it says, and gets the key', async (url, expected) => {
    const stub = stubFetch();
    await checkQdrant({ url, apiKey: `${apiKey}\n` });
    const [asked, init] = stub.mock.lastCall ?? [];
    expect(new URL(String(asked)).href).toBe(expected);
    expect(new Headers(init?.headers).get('api-key')).toBe(apiKey);
  });

  test.each([
    [{ url: 'q.invalid:6333' }, 'not an HTTP URL'],
    [{ url: apiKey }, 'not an HTTP URL'],
    [{ url: `https://user:${apiKey}@q.invalid` }, 'put the key in QDRANT_API_KEY'],
    [{ url: `https://q.invalid?api-key=${apiKey}` }, 'put the key in QDRANT_API_KEY'],
    [{ url: 'https://q.invalid', apiKey: `${apiKey}\nmore` }, 'a header cannot carry'],
  ])('%j is refused without being quoted', async (options, reason) => {
    const stub = stubFetch();
    expect(await problemOf(checkQdrant(options))).toContain(reason);
    expect(stub).not.toHaveBeenCalled();
  });
});
