import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { burnish, setUpServer, TOKEN } from './support/burnish.ts';
import { call, held, learn } from './support/model.ts';
import { attempts } from './support/sample.ts';

/** A server, and a client for each of the named tokens, which are made while it runs. */
async function serveWith(scopes, options, ...args) {
  const world = await setUpServer(options, ...args);
  const clientOf = (token) => {
    const headers = { authorization: `Bearer ${token}` };
    const send = (method, route, body, more) =>
      world.api.send(method, route, { body, headers: { ...headers, ...more } });
    async function mcp(method, params) {
      const accept = 'application/json, text/event-stream';
      const { status, body } = await send('POST', '/mcp', { jsonrpc: '2.0', id: 1, method, params }, { accept });
      return status === 200 ? JSON.parse(/^data: (.*)$/m.exec(body)[1]).result : status;
    }
    return { token, headers, send, mcp, post: (...rest) => send('POST', ...rest) };
  };
  const made = Object.entries(scopes).map(async ([name, scope]) => {
    const { stdout } = await world.cli('tokens', 'create', name, '--scope', scope);
    return [name, clientOf(stdout.trim())];
  });
  return { ...world, as: Object.fromEntries(await Promise.all(made)) };
}

const forbidden = (words) => ({ status: 403, body: { detail: expect.stringContaining(words) } });

test('every route and every tool lets in the scopes that it should, and no other', async () => {
  const { api, as } = await serveWith({ read: 'read', submit: 'submit', ops: 'admin', worker: 'worker' });
  const { paths } = await api.get('/openapi.json');
  const letIn = { read: ['read', 'submit', 'ops'], submit: ['submit', 'ops'], admin: ['ops'] };
  const routes = { open: [], read: [], submit: [], admin: [] };

  for (const [template, methods] of Object.entries(paths)) {
    for (const [verb, { security }] of Object.entries(methods)) {
      const [method, route] = [verb.toUpperCase(), template.replace(/\{\w+\}/g, 'none')];
      const scope = security[0]?.token[0];
      routes[scope ?? 'open'].push(`${method} ${template}`);
      if (!scope) continue;
      const body = method === 'POST' ? { unknown: true } : undefined;
      expect((await api.send(method, route, { body, headers: { authorization: '' } })).status, route).toBe(401);
      for (const [name, { send }] of Object.entries(as)) {
        const { status } = await send(method, route, body);
        const expected = letIn[scope].includes(name) ? [200, 400, 404] : [403];
        expect(expected, `${method} ${route} as ${name}`).toContain(status);
      }
    }
  }
  expect(routes.open).toEqual(['GET /healthz', 'POST /auth/token', 'POST /webhooks/github']);
  expect(routes.read.filter((route) => !route.startsWith('GET'))).toEqual(['POST /v1/review', 'POST /v1/brief']);
  expect(routes.admin.filter((route) => route.startsWith('GET'))).toEqual(['GET /v1/suites/{name}/tasks/{id}']);
  expect(routes.submit).toEqual([
    'POST /v1/requests',
    'POST /v1/requests/{id}/messages',
    'POST /v1/requests/{id}/cancel',
    'POST /v1/score',
    'POST /v1/episodes',
    'POST /v1/episodes/{id}/step',
    'DELETE /v1/episodes/{id}',
  ]);
  expect(await as.read.post('/v1/requests', {})).toMatchObject(forbidden('tokens create NAME --scope submit'));
  // Those that get past the guard are refused for naming no build.
  const onFleet = await Promise.all(Object.values(as).map(({ send }) => send('GET', '/fleet/none')));
  expect(onFleet.map(({ status }) => status)).toEqual([403, 403, 400, 400]);

  const toolsOf = async ({ mcp }) => (await mcp('tools/list')).tools.map(({ name }) => name);
  const [read, submit, all] = await Promise.all([as.read, as.submit, as.ops].map(toolsOf));
  expect(read).toEqual(['vector_search', 'review_change', 'brief', 'recall_lessons', 'get_run']);
  expect(all.filter((name) => !submit.includes(name))).toEqual(['feedback_store']);
  for (const name of all.filter((tool) => !read.includes(tool))) {
    expect((await as.read.mcp('tools/call', { name })).content[0].text).toContain(`${name} needs the scope`);
  }
  expect(await as.worker.mcp('tools/list')).toBe(403);
});

test("a submit token cannot weaken a run, approve a command, teach, or touch another's run", async () => {
  const coder = [call('run', { command: 'touch made.txt' }), attempts.clean];
  const { api, as, cli, model } = await serveWith(
    { ci: 'submit', bot: 'submit', ada: 'admin' },
    {
      script: { coder, memory: () => learn({ text: 'Leave touch alone' }) },
      settings: { sandbox: 'ask' },
      env: { USER: 'grace' },
    },
  );
  const prompt = 'Add profileUrl';
  for (const [more, words] of [
    [{ allowLostTests: true }, 'allowLostTests'],
    [{ allowCheckChanges: true }, 'allowCheckChanges'],
    [{ acceptance: [{ path: './test/slug.test.js', content: '' }] }, '(test/slug.test.js)'],
    [{ acceptance: [{ path: 'test/.mocharc.json', content: '{}' }] }, '(test/.mocharc.json)'],
    [{ acceptance: [{ path: 'test/slug.test.js/a.test.js', content: '' }] }, '(test/slug.test.js)'],
    [{ limits: { costUsd: 5.01 } }, 'limits.costUsd above 5'],
  ]) {
    expect(await as.ci.post('/v1/requests', { prompt, ...more })).toMatchObject(forbidden(words));
  }

  const key = { 'idempotency-key': 'one' };
  const request = { prompt: `${prompt} with ${as.bot.token}`, limits: { costUsd: 5 } };
  const { id } = (await as.ci.post('/v1/requests', request, key)).body;
  expect(await api.settled(id)).toMatchObject({ cause: 'approval', createdBy: 'ci' });
  expect(model.requests.coder[0].text).toContain(`${prompt} with [redacted]`);
  expect((await as.ci.post('/v1/requests', request, key)).body.id).toBe(id);
  // The key is not taken for another token, whose request gets as far as its own fault.
  expect((await as.bot.post('/v1/requests', { prompt, base: 'none' }, key)).status).toBe(400);

  const run = `/v1/requests/${id}`;
  expect(await as.bot.post(`${run}/messages`, { text: 'No' })).toMatchObject(forbidden('another has made'));
  expect(await as.bot.post(`${run}/cancel`)).toMatchObject(forbidden('another has made'));
  expect(await as.ci.post(`${run}/messages`, { text: 'No', allowLostTests: true })).toMatchObject(forbidden('allow'));
  expect((await as.ci.post(`${run}/cancel`)).body.status).toBe('cancelled');
  expect(await as.ci.post(`${run}/messages`, { text: 'OK, go ahead!' })).toMatchObject(forbidden('Approving'));
  expect((await as.ci.post(`${run}/messages`, { text: 'No. Never use touch in this project.' })).status).toBe(202);
  expect((await api.settled(id)).status).toBe('succeeded');
  expect((await api.get('/v1/lessons')).items).toMatchObject([{ source: 'run', createdBy: 'burnish:run' }]);

  expect((await as.ada.post(`${run}/verdict`, { accepted: true })).body.outcome.verdictBy).toBe('ada');
  await api.post('/v1/lessons', { text: 'Keep money in cents' });
  await as.ada.mcp('tools/call', { name: 'feedback_store', arguments: { lesson: 'Sort the imports' } });
  const [shown] = await Promise.all([cli('show', id), cli('lessons', 'add', 'Name tests for behaviour')]);
  expect(shown.stdout).toMatch(/Asked by: ci\n.*Verdict +accepted by ada/s);
  expect((await cli('lessons')).stdout).toMatch(/local:grace +Name.*\n.* ada +Sort.*\n.* admin +Keep/);
  const acceptance = [{ path: 'test/new.test.js', content: '' }];
  expect((await as.bot.post('/v1/requests', { prompt, acceptance })).body.createdBy).toBe('bot');
});

test('a token is kept hashed, has its own rate limit, and opens nothing once it is revoked', async () => {
  const coder = held(attempts.clean);
  const { api, as, cli, home, place } = await serveWith(
    { ci: 'submit' },
    { script: { coder: [coder.reply] } },
    '--rate-limit',
    '1',
  );
  const { id } = (await as.ci.post('/v1/requests', { prompt: 'Add profileUrl' })).body;
  expect((await as.ci.post('/v1/requests', {})).status).toBe(429);
  expect((await api.post('/v1/requests', {})).status).toBe(400);
  for (const file of readdirSync(home).filter((name) => name.startsWith('burnish.db'))) {
    expect(readFileSync(path.join(home, file)).includes(as.ci.token.slice(-32))).toBe(false);
  }

  const stream = await fetch(`${api.url}/v1/requests/${id}/events`, { headers: as.ci.headers });
  let heard = '';
  const ending = (async () => {
    for await (const text of stream.body.pipeThrough(new TextDecoderStream())) heard += text;
  })().catch(() => 'broken off');
  const refusals = await Promise.all([
    cli('tokens', 'create', 'ci', '--scope', 'read'),
    cli('tokens', 'create', 'admin', '--scope', 'root'),
    burnish(['serve', '--port', '0'], { ...place, env: { ...place.env, BURNISH_TOKEN: as.ci.token } }),
  ]);
  expect(refusals.map(({ stderr }) => stderr)).toEqual([
    expect.stringContaining('--replace'),
    expect.stringContaining("the server's own token"),
    expect.stringContaining('is a named token'),
  ]);

  expect((await cli('tokens', 'revoke', 'ci')).code).toBe(0);
  expect((await as.ci.send('GET', '/v1/caller')).status).toBe(401);
  coder.open();
  expect(await ending).toBe('broken off');
  expect(heard).toContain('queued');
  expect(heard).not.toContain('profile.js');
  expect((await api.settled(id)).status).toBe('succeeded');

  const { token } = (await cli('tokens', 'create', 'ci', '--scope', 'read,worker', '--json')).json;
  const callerOf = async (secret) =>
    (await api.send('GET', '/v1/caller', { headers: { authorization: `Bearer ${secret}` } })).body;
  expect(await callerOf(token)).toEqual({ name: 'ci', scopes: ['read', 'worker'] });
  expect(await callerOf(TOKEN)).toMatchObject({ name: 'admin' });
  expect((await cli('tokens', 'list', '--all', '--json')).json.items).toEqual([
    { name: 'ci', scopes: ['submit'], createdAt: expect.any(String), revokedAt: expect.any(String) },
    { name: 'ci', scopes: ['read', 'worker'], createdAt: expect.any(String), revokedAt: null },
  ]);
});
