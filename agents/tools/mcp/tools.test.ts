import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { packageFile } from '../../../config/package-file.ts';
import { createScrub } from '../../../config/secrets/scrub.ts';
import { Settings } from '../../../config/settings.ts';
import { isRunning } from '../../../test/support/processes.ts';
import { scratch } from '../../../test/support/repository.ts';
import { callTool, refusal } from '../../../test/support/unit.ts';
import { mcpServers } from './servers.ts';
import { mcpTools } from './tools.ts';
import { secretsOfServers } from './variables.ts';

const reference = (name) => `\${${name}}`;
const ENV = { PATH: process.env.PATH, TRACKER: 'tracker-pass-123', OTHER: 'not-for-servers' };
const outage = (text) => ({ content: expect.stringMatching(text), errorClass: 'UnexpectedEnvironment' });

function toolsFor(written) {
  const { signal } = new AbortController();
  const cwd = scratch();
  const settings = Settings.parse({ mcpServers: written }).mcpServers;
  const servers = mcpServers(settings, { env: ENV, scrub: createScrub({}), cwd, owner: cwd, signal });
  onTestFinished(servers.close);
  const tools = mcpTools(servers, signal);
  return {
    tools,
    servers,
    pids: () => readFileSync(path.join(cwd, 'notes'), 'utf8').match(/\d+/g).map(Number),
    find: (args) => callTool(tools[0], args),
    call: (tool, args) => callTool(tools[1], { server: Object.keys(written)[0], tool, arguments: args }),
  };
}

const tracker = (more) => ({
  command: process.execPath,
  args: [packageFile('test/support/mcp-server.mjs'), 'notes'],
  ...more,
});

/** Greets, lists one tool, and leaves a call to `onCall`. */
async function httpServer(onCall) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${ENV.TRACKER}`) return response.writeHead(401).end('Who are you?');
    const { id, method, params } = await json(request);
    const send = (result) =>
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    if (method === 'initialize') return send({ ...params, serverInfo: params.clientInfo, capabilities: { tools: {} } });
    if (method === 'tools/call') return onCall(params.arguments, send, response);
    if (method !== 'tools/list') return response.writeHead(202).end();
    const tools = [{ name: params.cursor ?? 'first', inputSchema: { type: 'object' } }];
    return send({ tools, nextCursor: params.cursor ? undefined : 'second' });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

it('offers nothing with no servers, and two tools with any number', () => {
  expect(toolsFor({}).tools).toEqual([]);
  const { tools } = toolsFor({ a: tracker({ description: 'our tickets' }), b: tracker() });
  expect(tools.map(({ definition }) => definition.name)).toEqual(['mcp_find', 'mcp_call']);
  expect(tools[0].definition.description).toContain('a (our tickets), b.');
});

it("refuses a tool's arguments in the wrong place, rather than drop them", async () => {
  const [, call] = toolsFor({ a: tracker() }).tools;
  expect(await callTool(call, { server: 'a', tool: 'get_ticket', number: 7 })).toEqual(refusal('inside arguments'));
});

it('finds and calls the tools of a server, which gets only the variables named, and survives its failures', async () => {
  const { find, call, servers, pids } = toolsFor({ tracker: tracker({ env: { PASS: reference('env:TRACKER') } }) });
  expect((await find({})).content).toMatch(/- get_ticket \(tracker\) Read a ticket.*and 145 more/s);
  expect((await find({ query: 'read a ticket' })).content).toMatch(/^server: tracker, tool: get_ticket\n.*"number"/s);
  expect(await find({ server: 'trucker' })).toEqual(refusal('The servers are: tracker'));

  expect(await call('get_ticket', { number: 7, field: null })).toEqual({ content: '{"number":7,"field":null}' });
  expect(await call('get_ticket', '{"number":7}')).toEqual({ content: '{"number":7}' });
  expect(await call('get_ticket', {})).toEqual(refusal('arguments: {"type":"object"'));
  expect(await call('get_tiket')).toEqual(refusal('Did you mean "get_ticket"'));
  const variables = JSON.parse((await call('environment')).content);
  expect([variables.PASS, variables.TRACKER, variables.OTHER]).toEqual([ENV.TRACKER, undefined, undefined]);

  expect(await call('flood', { bytes: 11_000_000 })).toEqual(outage(/over 10 MB.*Ask for less/));
  expect(await call('crash')).toEqual(outage(/exit status 3, saying "Out of memory"/));
  await servers.close();
  expect(pids()).toHaveLength(4);
  await expect.poll(() => pids().filter(isRunning)).toEqual([]);
});

it('says why a server does not start, and waits only once for one that hangs', async () => {
  const { find, call, pids } = toolsFor({
    mute: { command: 'sh', args: ['-c', 'echo $$ >> notes; cat > /dev/null'], timeoutSeconds: 0.3 },
    missing: { command: 'no-such-program' },
    unset: tracker({ env: { A: reference('ABSENT') } }),
  });
  expect(await find({})).toEqual(outage(/"missing".*not found.*\n.*"mute".*no answer in 0.3 s.*\n.*"unset".*ABSENT/));
  expect(await call('any')).toEqual(outage(/no answer.*Go on without it/));
  expect(pids().map(isRunning)).toEqual([false]);
});

it('calls over HTTP, and turns a refusal, a flood, a broken stream and a hang into one error each', async () => {
  const url = await httpServer(({ act }, send, response) => {
    if (act === 'answer')
      send({ content: [{ type: 'image', mimeType: 'image/png', data: '' }], structuredContent: { a: 1 } });
    if (act === 'flood') send({ content: [{ type: 'text', text: 'x'.repeat(11_000_000) }] });
    if (act === 'break')
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n', () => response.destroy());
  });
  const headers = { Authorization: `Bearer ${reference('TRACKER')}` };
  const { find, call } = toolsFor({ web: { url, headers, tools: ['second'] }, stranger: { url } });
  expect((await find({})).content).toMatch(/\n- second \(web\)\n\n.*"stranger".*HTTP 401.*Who are you/);
  expect(await call('first')).toEqual(refusal('offers no tool'));
  expect(await call('second', { act: 'flood' })).toEqual(outage(/over 10 MB/));
  expect(await call('second', { act: 'break' })).toEqual(outage(/disconnected/));
  expect((await call('second', { act: 'answer' })).content).toMatch(/image\/png content.*\{"a":1\}/s);
  const impatient = toolsFor({ web: { url, headers, timeoutSeconds: 1 } });
  expect(await impatient.call('first', {})).toMatchObject({ errorClass: 'Timeout' });
});

it("gives a server's tool its arguments in the types of its schema", async () => {
  const { call } = toolsFor({ tracker: tracker() });
  expect((await call('get_ticket', { number: '7', field: null })).content).toBe('{"number":7,"field":null}');
});

it('counts as secret what a server is given, but not what every command is', () => {
  const env = { DB_PASSWORD: 'written-out-1', MODE: 'read-only-mode', A: reference('TRACKER'), B: reference('PATH') };
  const secrets = secretsOfServers([{ env }, { headers: { Authorization: 'Bearer written-out-2' } }], ENV);
  expect([...new Set(secrets.map(({ value }) => value))].sort()).toEqual([
    ENV.TRACKER,
    'written-out-1',
    'written-out-2',
  ]);
});

it.each([[{}], [{ command: 'a', url: 'http://a' }], [{ command: 'a', headers: {} }]])('refuses the server %j', (a) => {
  expect(() => Settings.parse({ mcpServers: { a } })).toThrow('Give either');
});
