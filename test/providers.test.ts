import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { setUpServer, totals } from './support/burnish.ts';
import { refusing } from './support/listening.ts';
import { call, finish, learn, USAGE, write } from './support/model.ts';
import { attempts } from './support/sample.ts';

const error = (status, message, headers) => ({ status, headers, body: { type: 'error', error: { message } } });

describe.each([
  ['openai:gpt-4o', 'OPENAI_API_KEY', 'OPENAI_BASE_URL'],
  ['anthropic:claude-sonnet-5-5', 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'],
])('%s', (BURNISH_MODEL, keyName, urlName) => {
  test('carries a request through a duplicate to a lesson, with every call traced and priced', async () => {
    const coder = [{ say: 'Looking.', ...call('read_range', { path: 'nope.js' }) }, attempts.duplicate, attempts.clean];
    const { api } = await setUpServer({
      script: { coder, memory: [learn({ text: 'Use slugify.' })] },
      env: { BURNISH_MODEL },
    });
    const run = await api.run();
    const { spans } = await api.get(`/v1/requests/${run.id}/trace`);
    const modelSpans = spans.filter((span) => span.kind === 'model');

    expect(totals(run)).toEqual([0.7, 1.7]);
    expect((await api.get('/v1/lessons')).items).toMatchObject([{ text: 'Use slugify.' }]);
    expect(modelSpans.map((span) => span.agent)).toEqual(['coder', 'coder', 'reviewer', 'coder', 'reviewer', 'memory']);
    expect(run.usage).toMatchObject({
      inputTokens: 6 * USAGE.input,
      cachedTokens: 6 * USAGE.cached,
      outputTokens: 6 * USAGE.output,
      toolCalls: 8,
    });
    expect(modelSpans[0].costUsd).toBeGreaterThan(0);
    expect(run.usage.costUsd).toBeCloseTo(6 * modelSpans[0].costUsd, 6);
    expect(spans.find((span) => span.name === 'read_range').errorClass).toBe('InvalidArguments');
    expect(spans.filter((span) => span.name === 'test').map((span) => span.detail.on)).toEqual([
      'base',
      'attempt 1',
      'attempt 2',
    ]);
  });

  test('a wrong key fails the run and names its variable', async () => {
    const { api } = await setUpServer({ env: { BURNISH_MODEL, [keyName]: 'wrong-key-123456' } });
    const run = await api.run();
    expect(run).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(`refused the key.*Check ${keyName}`),
      attempts: [],
    });
    expect((await api.get(`/v1/requests/${run.id}/trace`)).spans.at(-1).errorClass).toBe('ProviderError');
  });

  test('an endpoint that is down fails the run and names its address', async () => {
    const url = await refusing();
    const { api } = await setUpServer({ env: { BURNISH_MODEL, [urlName]: url } });
    expect(await api.run()).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining(`${url} cannot be reached`),
    });
  });

  test('throttling is waited out, and nothing in a cut-off reply runs', async () => {
    const coder = [
      error(429, 'Slow down', { 'retry-after': '0' }),
      { ...write('src/half.js', 'export cons'), cutOff: true },
      attempts.clean,
    ];
    const { api, model, repo } = await setUpServer({ script: { coder }, env: { BURNISH_MODEL } });
    const run = await api.run();
    expect(model.requests.coder[2].last).toContain('cut off');
    expect(repo.git('diff', '--name-only', run.base, run.commit)).toBe('src/profile.js');
  });
});

test('arguments that are not JSON, and tools that do not exist, go back to the model as errors', async () => {
  const { api, model } = await setUpServer({
    script: { coder: [call('grep', '{"query": '), call('bash'), attempts.clean] },
  });
  expect((await api.run()).status).toBe('succeeded');
  expect(model.requests.coder[1].last).toContain('not valid JSON');
  expect(model.requests.coder[2].last).toContain('no tool called "bash"');
});

test("the Reviewer's provider failing earns no reward and teaches no lesson, and the attempt can be judged later", async () => {
  const script = { coder: [attempts.clean, finish()], reviewer: [error(429, 'Your monthly quota is spent')] };
  const { api, model } = await setUpServer({ script });
  const run = await api.run();

  expect(run).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('quota'),
    attempts: [{ reward: null }],
  });
  expect(model.requests.memory).toEqual([]);
  expect(totals(await api.reply(run.id, 'There is credit again.'))).toEqual([1.7]);
});

test('when the Memory model fails, the commit and its reward still stand', async () => {
  const { api } = await setUpServer({ script: { coder: [attempts.clean], memory: [error(400, 'No')] } });
  const run = await api.run();
  expect(run).toMatchObject({ status: 'succeeded', attempts: [{ reward: { total: 1.7 } }] });
  expect(await api.events(run.id)).toContainEqual(
    expect.objectContaining({ type: 'warning', text: expect.stringContaining('No lesson') }),
  );
});

test('each role can have its own provider', async () => {
  const settings = { models: { coder: 'openai:small', reviewer: 'anthropic:large' } };
  const { api, model } = await setUpServer({
    script: { coder: [attempts.clean] },
    settings,
    env: { BURNISH_MODEL: '' },
  });
  expect((await api.run()).usage.costUsd).toBeNull();
  expect(['coder', 'reviewer', 'memory'].map((role) => model.requests[role][0].body.model)).toEqual([
    'small',
    'large',
    'small',
  ]);
});

test('a model that wants Responses and is not listed keeps its reasoning, at the price of its family', async () => {
  const coder = [{ say: 'Looking.', ...call('grep', { query: 60000 }) }, attempts.duplicate, attempts.clean];
  const reviewer = [call('submit_review', { approved: 'true', comments: '[]' })];
  const { api, model } = await setUpServer({
    script: { coder, reviewer },
    env: { BURNISH_MODEL: 'openai:gpt-6.9-sol' },
  });
  const run = await api.run();
  const { body, tools } = model.requests.coder.at(-1);

  expect(totals(run)).toEqual([0.7, 1.7]);
  expect(model.faults).toEqual([expect.stringContaining('/v1/responses')]);
  expect(body).toMatchObject({ store: false, reasoning: { effort: 'medium' } });
  expect(body.input.slice(2, 6)).toMatchObject([
    { type: 'reasoning' },
    { content: 'Looking.', phase: 'commentary' },
    { name: 'grep' },
    { output: expect.not.stringContaining('Wrong arguments') },
  ]);
  expect(tools).toContain('edit_patch');
  expect(run.usage).toMatchObject({ costUsd: expect.closeTo(0.009, 2), costEstimated: true });
});

test('after a compaction Claude loses only the thinking from before it', async () => {
  const read = (inputTokens) => ({
    ...call('run', { command: `seq ${inputTokens} ${inputTokens + 900}` }),
    inputTokens,
  });
  const coder = [read(3000), read(5000), read(9000), read(13_000), call('list_files'), attempts.clean];
  const settings = { models: { coder: { name: 'anthropic:claude-opus-5-6', contextTokens: 20_000 } } };
  const { api, model } = await setUpServer({ script: { coder }, settings, env: { BURNISH_MODEL: '' } });
  const run = await api.run();
  const thoughts = ({ body }) => JSON.stringify(body.messages).split('"signature"').length - 1;

  expect(run.status).toBe('succeeded');
  expect(model.faults).toEqual([]);
  expect(model.requests.coder.map(thoughts)).toEqual([0, 1, 2, 3, 0, 1]);
});

test('a server that takes no message straight after a tool result carries a run through a rejection', async () => {
  const script = { coder: [attempts.duplicate, attempts.clean] };
  const { api, model } = await setUpServer({ script, env: { BURNISH_MODEL: 'openai:devstral' } });
  expect(totals(await api.run())).toEqual([0.7, 1.7]);
  expect(model.faults).toHaveLength(1);
});

test('a refusal goes to the fallback at once, which gets its own headers', async () => {
  const headers = { 'X-Team': `Bearer \${TEAM_PASS}` };
  const settings = { models: { coder: 'anthropic:claude-opus-5-6', fallback: { name: 'openai:other', headers } } };
  const script = { coder: [{ refuse: 'This looks like malware.' }, attempts.clean] };
  const env = { BURNISH_MODEL: '', TEAM_PASS: 'canary-81d2f7c4', ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' };
  const { api, model } = await setUpServer({ script, settings, env });
  const run = await api.run();
  const sent = model.requests.coder.map(({ headers }) => [headers['anthropic-workspace-id'], headers['x-team']]);

  expect(run.status).toBe('succeeded');
  expect(sent).toEqual([
    ['wrkspc_1', undefined],
    [undefined, 'Bearer canary-81d2f7c4'],
  ]);
  expect(JSON.stringify(await api.events(run.id))).toContain('This looks like malware.');
});

test('a model whose calls come as text is told so, and the run names the parser', async () => {
  const coder = [
    { say: '<tool_call>\n{"name": "list_files", "arguments": {}}\n</tool_call>' },
    ...Array(3).fill({ say: 'Now.\n<function=write_file>\n<parameter=path>a.js</parameter>' }),
  ];
  const { api, model } = await setUpServer({ script: { coder } });
  expect(await api.run()).toMatchObject({ status: 'needs_human', reason: expect.stringContaining('tool parser') });
  expect(model.requests.coder.slice(1).map(({ last }) => last.includes('came as text'))).toEqual([true, true, true]);
});

test('HTTPS_PROXY carries requests to other machines, and none to this one', async () => {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const settings = {
    models: { coder: 'openai:near', memory: { name: 'openai:far', baseUrl: 'https://model.invalid/v1' } },
  };
  const env = { BURNISH_MODEL: '', HTTPS_PROXY: address, HTTP_PROXY: address };
  const { api } = await setUpServer({ script: { coder: [attempts.clean] }, settings, env });
  const run = await api.run();

  expect(run.status).toBe('succeeded');
  expect(new Set(tunnels)).toEqual(new Set(['model.invalid:443']));
  expect(JSON.stringify(await api.events(run.id))).toMatch(/403.*the proxy in HTTPS_PROXY/);
});
