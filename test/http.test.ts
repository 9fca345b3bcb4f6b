import path from 'node:path';
import { expect, test } from 'vitest';
import { setUp, setUpServer, TOKEN } from './support/burnish.ts';
import { repository } from './support/repository.ts';
import { attempts, SAMPLE } from './support/sample.ts';

test('bad input gets one problem with its remedy and status, and makes no run', async () => {
  const { api } = await setUpServer();
  const cases = [
    ['POST', '/v1/requests', { prompt: ' \n' }, 400, /prompt: is blank\. Say/],
    ['POST', '/v1/requests', {}, 400, /prompt: is missing/],
    ['POST', '/v1/requests', { prompt: 'x'.repeat(50_001) }, 413, /longer than 50000/],
    ['POST', '/v1/requests', { prompt: 'x'.repeat(2_200_000) }, 413, /larger than 2 MB/],
    ['POST', '/v1/requests', '{"prompt": ', 400, /not valid JSON/],
    ['POST', '/v1/requests', { prompt: 'x', bsae: 'main' }, 400, /Did you mean "base"/],
    ['POST', '/v1/requests', { prompt: 'x', base: 'nope' }, 400, /"nope" is not a commit/],
    ['POST', '/v1/requests', { prompt: 'x', base: '--all' }, 400, /is not a commit/],
    ['POST', '/v1/requests', { prompt: 'x', repo: '/elsewhere' }, 400, /Set "repo" to one of/],
    ['POST', '/v1/requests', { prompt: 'x', limits: { steps: 0 } }, 400, /limits\.steps/],
    [
      'POST',
      '/v1/requests',
      { prompt: 'x', acceptance: [{ path: '../x.js', content: '' }] },
      400,
      /acceptance\.0\.path/,
    ],
    ['POST', '/v1/requests/nope/messages', { text: 'x' }, 404, /No run has the id "nope"/],
    ['POST', '/v1/requests/nope/cancel', undefined, 404, /No run has the id/],
    ...['', '/events', '/diff', '/trace', '/attempts/1/diff', '/attempts/1/duplicates'].map((part) => [
      'GET',
      `/v1/requests/nope${part}`,
      undefined,
      404,
      /No run has the id/,
    ]),
    ['GET', '/v1/requests?cursor=x', undefined, 400, /nextCursor/],
    ['GET', '/v1/nothing', undefined, 404, /openapi\.json/],
  ];
  for (const [method, route, body, status, detail] of cases) {
    expect(await api.send(method, route, { body })).toMatchObject({
      status,
      type: 'application/problem+json',
      body: { status, detail: expect.stringMatching(detail) },
    });
  }
  expect((await api.get('/v1/requests')).items).toEqual([]);
});

test('a generated token guards /v1 and survives a restart; health and the API description are open', async () => {
  const { api, serve } = await setUpServer({ env: { BURNISH_TOKEN: '' } });
  const statusOf = async (server, route, token) =>
    (await fetch(server.url + route, { headers: token && { authorization: `Bearer ${token}` } })).status;
  expect(await statusOf(api, '/v1/lessons')).toBe(401);
  expect(await statusOf(api, '/v1/lessons', 'guess')).toBe(401);
  expect([await statusOf(api, '/healthz'), await statusOf(api, '/openapi.json')]).toEqual([200, 200]);

  const restarted = await serve();
  expect(restarted.token).toBeUndefined();
  expect(await statusOf(restarted, '/v1/lessons', api.token)).toBe(200);
});

test('the API description has the routes and the shapes that they use', async () => {
  const { api } = await setUpServer();
  const { paths, components } = await api.get('/openapi.json');
  const ofRun = ['', '/cancel', '/diff', '/events', '/messages', '/overview', '/trace'].map(
    (part) => `/v1/requests/{id}${part}`,
  );
  expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/v1/requests', '/v1/rewards', '/v1/lessons', ...ofRun]));
  expect(paths).toHaveProperty(['/v1/stats/trends']);
  for (const action of ['edit', 'restore']) expect(paths).toHaveProperty([`/v1/lessons/{id}/${action}`]);
  for (const part of ['diff', 'duplicates'])
    expect(paths).toHaveProperty([`/v1/requests/{id}/attempts/{number}/${part}`]);
  for (const part of ['counts/{format}', 'pairs', 'pairs/{id}', 'pairs/{id}/exclude', 'pairs/{id}/restore'])
    expect(paths).toHaveProperty([`/v1/datasets/${part}`]);
  expect(components.schemas.FeatureRequest.required).toEqual(['prompt']);
  expect(components.schemas.Run.properties.status.enum).toContain('budget_exhausted');
});

test('an Idempotency-Key makes one run, and refuses another request', async () => {
  const { api } = await setUpServer({ script: { coder: [attempts.clean] } });
  const post = (prompt) => api.send('POST', '/v1/requests', { body: { prompt }, headers: { 'Idempotency-Key': 'k1' } });
  const [first, second] = await Promise.all([post('Add it'), post('Add it')]);
  expect(second.body.id).toBe(first.body.id);
  expect(first.headers.get('location')).toBe(`/v1/requests/${first.body.id}`);
  expect((await post('Something else')).status).toBe(409);
  expect((await api.get('/v1/requests')).items).toHaveLength(1);
});

test('events follow the graph, and resume after Last-Event-ID', async () => {
  const { api } = await setUpServer({ script: { coder: [attempts.duplicate, attempts.clean] } });
  const id = await api.submit();
  const events = await api.events(id);

  expect(events.flatMap((event) => event.node ?? []).join(' ')).toBe(
    'prepare recall code verify review code verify review remember deliver',
  );
  expect(events.flatMap((event) => event.status ?? [])).toEqual(['queued', 'running', 'succeeded']);
  expect(await api.events(id, { 'Last-Event-ID': events[4].eventId })).toEqual(events.slice(5));
});

test('listings come in pages, newest first, for one repository or all', async () => {
  const { serve, repo } = await setUp({ script: { coder: () => attempts.clean } });
  const other = repository({ ...SAMPLE, 'burnish.json': JSON.stringify({ sandbox: 'none' }) });
  const api = await serve('--repo', repo.root, '--repo', other.root);
  expect((await api.post('/v1/requests', { prompt: 'x' })).body.detail).toContain('several repositories');
  const ids = [];
  for (const name of [repo.root, path.basename(other.root), repo.root]) ids.unshift((await api.run({ repo: name })).id);

  const first = await api.get('/v1/requests?limit=2');
  const second = await api.get(`/v1/requests?limit=2&cursor=${first.nextCursor}`);
  expect([...first.items, ...second.items].map((run) => run.id)).toEqual(ids);
  expect(second.nextCursor).toBeNull();
  expect((await api.get(`/v1/rewards?repo=${other.root}`)).items).toMatchObject([{ runId: ids[1] }]);
});

test('a body is read as JSON with a BOM, and when curl labels it a form', async () => {
  const { api } = await setUpServer({ script: { coder: [attempts.clean] } });
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const { status, body } = await api.send('POST', '/v1/requests', {
    body: '\uFEFF{"prompt": "Añade <b>it</b>"}\r\n',
    headers,
  });
  expect([status, body.prompt]).toEqual([202, 'Añade <b>it</b>']);
});

test('with no model, a request is refused with how to set one', async () => {
  const { api } = await setUpServer({ env: { BURNISH_MODEL: '' } });
  expect(await api.post('/v1/requests', { prompt: 'x' })).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining('BURNISH_MODEL') },
  });
});

test("the dashboard's pages need no token and come under a strict policy, and its link gives the token", async () => {
  const { api } = await setUpServer();
  const get = (route) => fetch(api.url + route);
  const page = await get('/requests/any/trace');
  const html = await page.text();
  expect(page.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
  expect(page.headers.get('cache-control')).toBe('no-cache');
  for (const route of ['/', '/health']) expect(await (await get(route)).text()).toBe(html);

  const scripts = new Set();
  for (const encoding of ['br', 'gzip', 'identity']) {
    const script = await fetch(api.url + /src="([^"]+)"/.exec(html)[1], { headers: { 'accept-encoding': encoding } });
    expect({ 'content-encoding': 'identity', ...Object.fromEntries(script.headers) }).toMatchObject({
      'content-type': expect.stringContaining('javascript'),
      'content-encoding': encoding,
      'cache-control': expect.stringContaining('immutable'),
      vary: 'Accept-Encoding',
    });
    scripts.add(await script.text());
  }
  expect(scripts.size).toBe(1);
  for (const route of ['/assets/gone.js', '/assets/..%2F..%2Findex.js', '/nothing'])
    expect(await api.send('GET', route)).toMatchObject({ status: 404, type: 'application/problem+json' });

  const signIn = (code) => api.send('POST', '/auth/token', { body: { code }, headers: { authorization: '' } });
  expect((await signIn(api.dashboard.split('#code=')[1])).body).toEqual({ token: TOKEN });
  expect(await signIn(TOKEN)).toMatchObject({ status: 401, body: { detail: expect.stringContaining('token') } });
});
