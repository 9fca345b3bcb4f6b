import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../config/package-file.ts';
import { MAIN, setUp, TOKEN } from './support/burnish.ts';
import { call, held, KEY, together } from './support/model.ts';
import { isRunning, processesWith } from './support/processes.ts';
import { repository, scratch } from './support/repository.ts';
import { attempts, CHECKS, SLUG_TEST, SLUGIFY, SLUGIFY_COPY } from './support/sample.ts';

const PATIENCE = { timeout: 60_000 };

/** The official client. It has listed the tools, so it checks each result against its schema. */
async function connected(transport) {
  const client = new Client({ name: 'test', version: '1' });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  onTestFinished(() => client.close());
  await client.connect(transport);
  const { tools } = await client.listTools();
  async function use(name, args, options) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: args },
      undefined,
      options,
    );
    return { ...structuredContent, [isError ? 'error' : 'text']: content[0].text };
  }
  return { client, tools, errors, use };
}

const overHttp = (url) =>
  connected(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${TOKEN}` } } }),
  );

test('over stdio, the tools see uncommitted work and leave it alone, and a request outlives its client', async () => {
  const gate = held(attempts.clean);
  const { repo, place, cli } = await setUp({
    script: { coder: [gate.reply] },
    files: {
      '.burnishignore': 'private/\n',
      'test/slug.test.js': `${SLUG_TEST}assert.ok(!(await import('node:fs')).existsSync('private/slug.js'));\n`,
    },
    settings: { checks: { ...CHECKS, setup: 'true', test: 'node --test' } },
  });
  const open = () => new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp'], ...place });
  const transport = open();
  const { client, tools, errors, use } = await connected(transport);
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]))).toEqual({
    vector_search: true,
    test_runner: true,
    feedback_store: false,
    doc_embedder: false,
    review_change: true,
    brief: true,
    recall_lessons: true,
    submit_request: false,
    get_run: true,
  });

  repo.save({
    'src/handle.js': SLUGIFY_COPY.replace('{\n', `{\n  // ${KEY}\n`),
    'private/slug.js': SLUGIFY,
    'learnings.md': '- A slug has at most eight words.\n',
  });
  const status = repo.git('status', '--porcelain');
  const found = await use('vector_search', { query: 'make a slug' });
  expect(found.results.filter(({ symbol }) => symbol).map(({ file }) => file)).toEqual([
    'src/slug.js',
    'src/handle.js',
  ]);
  expect(JSON.stringify(found)).not.toContain(KEY);
  expect(await use('review_change', { base: null })).toMatchObject({
    duplicates: [{ symbol: 'toHandle', original: { symbol: 'slugify' } }],
    text: expect.stringContaining("import { slugify } from './slug.js'"),
  });
  expect((await use('review_change', { base: '' })).error).toContain('base: is blank. Give a branch');
  expect((await use('review_change', { head: 'main' })).duplicates).toEqual([]);
  expect(await use('doc_embedder')).toMatchObject({ entries: 1, embedded: 1 });
  await use('feedback_store', { lesson: 'Make every slug with slugify.' });
  expect((await use('feedback_store', { outcome: 'success' })).error).toContain('your own work as a lesson');
  expect((await use('recall_lessons', { query: 'Add a slug' })).text).toMatch(/with slugify.*eight words/s);
  expect(await use('brief', { request: 'Add a slug' })).toMatchObject({
    files: expect.arrayContaining([expect.objectContaining({ file: 'src/slug.js' })]),
    text: expect.stringMatching(/slugify \(src\/slug.js:1\).*with slugify.*eight words/s),
  });
  expect((await use('vector_search', { qeury: 'slug' })).error).toContain('Did you mean "query"');
  expect((await use('feedback_store', { accepted: true })).error).toContain('runId and accepted together');

  const steps = [];
  const onprogress = ({ message }) => steps.push(message);
  expect(await use('test_runner', {}, { onprogress })).toMatchObject({ status: 'passed', ran: 1 });
  expect(steps).toContain('Installing the dependencies');
  expect(repo.git('status', '--porcelain')).toBe(status);
  repo.save({ 'src/slug.js': SLUGIFY.replace("'-'", "'_'") });
  steps.length = 0;
  expect(await use('test_runner', { filter: `${repo.root}/test/slug.test.js` }, { onprogress })).toMatchObject({
    command: 'node --test ./test/slug.test.js',
    failures: [{ test: 'joins words by hyphens' }],
  });
  expect(steps).not.toContain('Installing the dependencies');

  const { id } = await use('submit_request', { prompt: 'Add profileUrl' });
  await gate.reached;
  expect(await use('get_run', { id })).toMatchObject({ status: 'running' });
  expect(errors).toEqual([]);
  await client.close();
  gate.open();
  await expect.poll(() => processesWith(id), PATIENCE).toEqual([]);
  const next = await connected(open());
  expect(await next.use('get_run', { id })).toMatchObject({
    status: 'succeeded',
    attempts: [{ reward: { total: 1.7 } }],
  });
  expect((await next.use('feedback_store', { runId: id, accepted: false })).outcome.verdict).toBe(false);
  expect(await cli('mcp')).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test('over HTTP, the tools are behind the guards, need no model, serve several repositories and can be cancelled', async () => {
  const nap = `600.${process.pid}`;
  const { repo, serve } = await setUp({ settings: { checks: { test: `sleep ${nap}` } }, env: { BURNISH_MODEL: '' } });
  const other = repository({ 'other.js': SLUGIFY_COPY });
  const api = await serve('--repo', repo.root, '--repo', other.root);
  expect((await api.send('POST', '/mcp', { headers: { authorization: 'Bearer wrong' } })).status).toBe(401);
  expect((await api.post('/mcp', { padding: 'x'.repeat(2_200_000) })).status).toBe(413);

  const both = await overHttp(`${api.url}/mcp`);
  expect(both.tools[0].inputSchema.properties.repo.enum).toEqual([repo.root, other.root]);
  expect((await both.use('vector_search', { query: 'slug' })).error).toContain('Set "repo"');
  expect((await both.use('vector_search', { query: 'slug', repo: other.root })).results).toMatchObject([
    { file: 'other.js' },
  ]);
  expect((await both.use('test_runner', { repo: other.root })).error).toContain('Set checks.test');

  const { client, tools, errors, use } = await overHttp(`${api.url}/mcp?repo=${path.basename(repo.root)}`);
  expect(Object.keys(tools[0].inputSchema.properties)).toEqual(['query']);
  expect((await use('submit_request', { prompt: 'Add it' })).error).toContain('BURNISH_MODEL');
  expect((await use('get_run', { id: 'none' })).error).toContain('No run has');

  const cancellation = new AbortController();
  for (const stop of [() => cancellation.abort(), () => client.close()]) {
    const options = cancellation.signal.aborted ? {} : { signal: cancellation.signal };
    const tests = use('test_runner', {}, options).catch(() => 'given up');
    await expect.poll(() => processesWith(nap), PATIENCE).not.toEqual([]);
    expect(errors).toEqual([]);
    await stop();
    expect(await tests).toBe('given up');
    await expect.poll(() => processesWith(nap), PATIENCE).toEqual([]);
  }
});

test("the Coder uses a server's tools, no call is replayed after a kill, and no server outlives Burnish or the run", async () => {
  const notes = path.join(scratch(), 'notes');
  const noted = (pattern) => (existsSync(notes) && readFileSync(notes, 'utf8').match(pattern)) || [];
  const alive = () => noted(/\d+/g).map(Number).filter(isRunning);
  const remote = (tool, args) => call('mcp_call', { server: 'tracker', tool, arguments: args });
  const args = [packageFile('test/support/mcp-server.mjs'), notes];
  const { serve, model, cli } = await setUp({
    script: {
      coder: [together(remote('hang'), remote('environment'), remote('flood', { bytes: 1e6 })), attempts.clean],
    },
    settings: { mcpServers: { tracker: { command: process.execPath, args, env: { LOGIN: `\${LOGIN}` } } } },
    env: { LOGIN: 'tracker-pass-123' },
  });
  const killed = await serve();
  const id = await killed.submit();
  await expect.poll(() => noted(/hanging/g), PATIENCE).toHaveLength(1);
  await killed.kill('SIGKILL');
  await expect.poll(alive, PATIENCE).toEqual([]);

  const api = await serve();
  expect((await api.settled(id)).status).toBe('succeeded');
  expect([alive(), noted(/hanging/g)]).toEqual([[], ['hanging']]);
  const [opening, second] = model.requests.coder;
  expect(second.body.tools).toEqual(opening.body.tools);
  expect(JSON.stringify(opening.body)).not.toContain('get_ticket');
  expect(second.text).toMatch(/was interrupted.*"LOGIN":"\[redacted\]".*More of the output is in/s);
  const trace = JSON.stringify(await api.get(`/v1/requests/${id}/trace`));
  expect(trace).toContain('"name":"mcp_call"');
  expect(trace).not.toContain('tracker-pass-123');
  expect((await cli('doctor')).stdout).toMatch(/ok +mcp +tracker offers 205 tools/);
});
