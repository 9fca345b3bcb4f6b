import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  APIS,
  answered,
  anthropic,
  call,
  failing,
  KEY,
  modelAnswering,
  openAi,
  responses,
  TASK,
} from '../test/support/provider.ts';
import { withRetries } from './retry.ts';

describe('an OpenAI reply', () => {
  it('keeps its calls in order, whatever their arguments are', async () => {
    const calls = [call('a', '{"q": '), call('b', { q: 1 }), call('c', '{"q":2}'), call('d', undefined, '')];
    const { reply } = await modelAnswering([openAi({ tool_calls: calls })]);
    expect((await reply()).message.toolCalls).toEqual([
      { id: 'a', name: 'grep', arguments: '{"q": ' },
      { id: 'b', name: 'grep', arguments: '{"q":1}' },
      { id: 'c', name: 'grep', arguments: '{"q":2}' },
      { id: 'd', name: 'unnamed', arguments: '{}' },
    ]);
  });

  it('has arguments that came encoded twice as if they had come once', async () => {
    const { reply } = await modelAnswering([openAi({ tool_calls: [call('a', JSON.stringify('{"q": 1}'))] })]);
    expect((await reply()).message.toolCalls[0].arguments).toBe('{"q": 1}');
  });

  it('gets a fresh id for a call whose own is missing or taken', async () => {
    const calls = ['new', 'new', 'old', '', undefined].map((id) => call(id, '{}'));
    const { reply } = await modelAnswering([openAi({ tool_calls: calls })]);
    const ids = (await reply([TASK, ...answered('old', '{}')])).message.toolCalls.map(({ id }) => id);
    expect(ids).toEqual(['new', ...Array(4).fill(expect.stringMatching(/^\w{9}$/))]);
    expect(new Set(ids).size).toBe(5);
  });

  it('is marked when it was cut off, and its arguments are not completed', async () => {
    const { reply } = await modelAnswering([openAi({ tool_calls: [call('a', '{"q": "ha')] }, { finish: 'length' })]);
    expect((await reply()).message).toMatchObject({ cutOff: true, toolCalls: [{ arguments: '{"q": "ha' }] });
  });

  it('that is empty and reports no usage still has text and a size', async () => {
    const { message, usage, costUsd } = await (await modelAnswering([openAi({})])).reply();
    expect(message).toEqual({ role: 'assistant', content: '(no reply)', toolCalls: [] });
    expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(0);
    expect(costUsd).toBeNull();
  });

  it.each([
    ['the list price', { name: 'gpt-4o' }, 600 * 2.5 + 400 * 1.25 + 100 * 10],
    ['its own price', { name: 'gpt-4o', price: { input: 2, cachedInput: 1, output: 3 } }, 600 * 2 + 400 + 100 * 3],
    ['its own price, with none for the cache', { price: { input: 2, output: 3 } }, 1000 * 2 + 100 * 3],
  ])('costs %s', async (_, endpoint, millionths) => {
    const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } };
    const { reply } = await modelAnswering([openAi({ content: 'Hi' }, { usage })], endpoint);
    expect(await reply()).toMatchObject({
      usage: { inputTokens: 1000, cachedTokens: 400, outputTokens: 100 },
      costUsd: expect.closeTo(millionths / 1e6, 9),
    });
  });
});

describe('an Anthropic reply', () => {
  const CLAUDE = { provider: 'anthropic', name: 'claude-sonnet-4-5' } as const;
  const USE = { type: 'tool_use', id: 'a', name: 'grep', input: { q: 1 } };

  it('gives its text and calls, and prices reads and writes of the cache', async () => {
    const usage = { input_tokens: 10, cache_read_input_tokens: 400, cache_creation_input_tokens: 90, output_tokens: 5 };
    const { reply } = await modelAnswering([anthropic([{ type: 'text', text: 'Hi ' }, USE], { usage })], CLAUDE);
    expect(await reply()).toEqual({
      message: { role: 'assistant', content: 'Hi', toolCalls: [{ id: 'a', name: 'grep', arguments: '{"q":1}' }] },
      usage: { inputTokens: 500, cachedTokens: 400, cacheWriteTokens: 90, outputTokens: 5 },
      costUsd: expect.closeTo((10 * 3 + 400 * 0.3 + 90 * 3.75 + 5 * 15) / 1e6, 9),
    });
  });

  it('prices writes of the cache by its own price too', async () => {
    const usage = { input_tokens: 10, cache_creation_input_tokens: 100, output_tokens: 5 };
    const { reply } = await modelAnswering([anthropic([USE], { usage })], {
      ...CLAUDE,
      price: { input: 2, output: 3 },
    });
    expect((await reply()).costUsd).toBeCloseTo((10 * 2 + 100 * 2.5 + 5 * 3) / 1e6, 9);
  });

  it.each(['max_tokens', 'model_context_window_exceeded'])('is cut off by %s', async (reason) => {
    const { reply } = await modelAnswering([anthropic([USE], { stop_reason: reason })], CLAUDE);
    expect((await reply()).message.cutOff).toBe(true);
  });
});

describe.each([
  ['chat', '"arguments":"{}"'],
  ['responses', '"arguments":"{}"'],
  ['anthropic', '"input":{}'],
])('a request over %s', (api, emptyArguments) => {
  const { settings, fine } = APIS[api];
  const AT_ONCE = { 'retry-after': '0' };

  it('sends broken arguments back as an empty object', async () => {
    const { reply, requests } = await modelAnswering([fine], settings);
    await reply([TASK, ...answered('a', '{"q": ')]);
    expect(JSON.stringify(requests[0]?.body)).toContain(emptyArguments);
  });

  it("carries no key from the environment that is not the model's own", async () => {
    for (const name of [
      'API_KEY',
      'AUTH_TOKEN',
      'ORG_ID',
      'ORGANIZATION',
      'ADMIN_KEY',
      'PROJECT_ID',
      'CUSTOM_HEADERS',
    ]) {
      for (const provider of ['OPENAI', 'ANTHROPIC']) vi.stubEnv(`${provider}_${name}`, `x-note: ${KEY}`);
    }
    onTestFinished(() => void vi.unstubAllEnvs());
    const { reply, requests } = await modelAnswering([fine], { ...settings, apiKey: undefined });
    await reply();
    expect(JSON.stringify(requests)).not.toContain(KEY);
  });

  it.each([
    ['a wrong key', failing(401, `Bad key ${KEY}`), /refused the key.*\[redacted\].*Check MY_KEY/, { retries: 0 }],
    ['an unknown model', failing(404, 'No model'), /does not know local/, { retries: 0 }],
    ['a full window', failing(400, 'The maximum context length is 8192'), /no longer fits/, { retries: 0 }],
    ['a model with no tools', failing(400, 'x does not support tools'), /can call tools/, { retries: 0 }],
    ['a refusal with no known cause', failing(400, 'Odd'), /\(400 Odd\)\.$/, { retries: 0 }],
    ['a key of many workspaces', failing(400, 'anthropic-workspace-id is required'), /Set ANTHROPIC_WORKSPACE_ID/, {}],
    ['a server with no parser', failing(400, '"auto" tool choice requires --tool-call-parser'), /Start the server/, {}],
    ['a filtered prompt', failing(400, 'It met the content management policy'), /refused to answer.*fallback/, {}],
    ['an error with no wrapper', { status: 400, body: { object: 'error', message: 'Odd' } }, /\(400 Odd\)/, {}],
    ["Gemini's throttling", failing(429, 'Resource has been exhausted (e.g. check quota).'), /busy/, { retries: 4 }],
    ['a spent quota', failing(429, 'You exceeded your current quota'), /quota is spent/, { retries: 0 }],
    ['a spent month', failing(429, 'The monthly allowance is spent', AT_ONCE), /quota is spent/, { retries: 0 }],
    ['no credit', failing(402, 'Insufficient credits'), /quota is spent/, { retries: 0 }],
    [
      'a quota per minute',
      failing(429, 'Quota exceeded. Please retry in 2.5s'),
      /busy/,
      { retries: 4, retryAfterMs: 2500 },
    ],
    ['an error in an array', { status: 400, body: [{ error: { message: 'Odd' } }] }, /\(400 Odd\)/, { retries: 0 }],
    ['a refused setting', failing(400, 'Unsupported value: temperature'), /Check the sampling/, { retries: 0 }],
    ['a move', { status: 301, headers: { location: '/v2' }, body: '' }, /moved to \/v2.*its URL/, { retries: 0 }],
    ['half a body', { body: '{"choices": [' }, /broke off/, { retries: 4 }],
    ['a limit on tokens', failing(429, 'Too high an input token count', AT_ONCE), /busy/, { retries: 4 }],
    ['a wait in seconds', failing(429, 'See billing', { 'retry-after': '2' }), /busy/, { retryAfterMs: 2000 }],
    ['a wait in milliseconds', failing(429, 'Slow', { 'retry-after-ms': '20' }), /busy/, { retryAfterMs: 20 }],
    ['a past date', failing(503, 'Down', { 'retry-after': new Date(0).toUTCString() }), /busy/, { retryAfterMs: 0 }],
    ['a garbled wait', failing(529, 'Overloaded', { 'retry-after': 'soon' }), /busy/, { retryAfterMs: undefined }],
    ["a proxy's error page", { status: 502, body: '<h1>Bad gateway</h1>' }, /busy.*Bad gateway/, { retries: 4 }],
    ['a dropped connection', 'hang up', /broke off/, { retries: 4 }],
    ['a web page', { body: '<html>Sign in</html>' }, /as a chat API does \(it sent no message\)/, { retries: 1 }],
    ['no choices', { body: { choices: [] } }, /as a chat API does \(it sent no message\)/, { retries: 1 }],
  ])('explains %s', async (_, answer, message, traits) => {
    const { reply, requests } = await modelAnswering([answer], settings);
    await expect(reply()).rejects.toMatchObject({ message: expect.stringMatching(message), traits });
    expect(requests).toHaveLength(1);
  });

  it('gives a server that has answered more retries, but none for a wrong key', async () => {
    const { reply } = await modelAnswering([fine, failing(500, 'Oops'), failing(401, 'No')], settings);
    await reply();
    await expect(reply()).rejects.toMatchObject({ traits: { retries: 8 } });
    await expect(reply()).rejects.toMatchObject({ traits: { retries: 0 } });
  });

  it('keeps its connection, and goes again at once when that proves to be closed', async () => {
    const { reply, requests } = await modelAnswering([fine, 'hang up', fine], settings);
    await reply();
    await new Promise(setImmediate);
    expect((await reply()).message.content).toBe('Hi');
    expect(requests.map(({ port }) => port === requests[0].port)).toEqual([true, true, false]);
  });

  it('follows a redirect, and takes its key to no other server', async () => {
    const other = await modelAnswering([fine]);
    const moved = (location) => ({ status: 307, headers: { location }, body: '' });
    const { reply, requests } = await modelAnswering([moved('/next'), moved(other.baseUrl)], {
      ...settings,
      headers: { 'x-team': KEY },
    });
    expect((await reply()).message.content).toBe('Hi');
    expect(requests[1].headers['x-team']).toBe(KEY);
    expect(JSON.stringify(other.requests)).not.toContain(KEY);
  });

  it('explains a key that cannot be sent', async () => {
    const { reply } = await modelAnswering([fine], { ...settings, apiKey: 'two\nlines' });
    await expect(reply()).rejects.toMatchObject({ message: expect.stringContaining('Copy'), traits: { retries: 0 } });
  });

  it('succeeds after throttling', async () => {
    const { reply, controller } = await modelAnswering([failing(429, 'Slow', AT_ONCE), fine], settings);
    expect((await withRetries(reply, controller.signal)).message.content).toBe('Hi');
  });

  it("ends with the run's own reason when that is stopped", async () => {
    const { reply, requests, controller } = await modelAnswering(['silence'], settings);
    const outcome = reply().catch((error: unknown) => error);
    await expect.poll(() => requests, { timeout: 60_000 }).toHaveLength(1);
    controller.abort(new Error('Cancelled'));
    expect(await outcome).toBe(controller.signal.reason);
  });
});

it("a gateway's error is explained even when its status is 200", async () => {
  const { reply } = await modelAnswering([{ body: { error: { code: 429, message: 'Upstream is slow' } } }]);
  await expect(reply()).rejects.toThrow(/busy.*Upstream is slow/);
});

it.each([
  ['chat', openAi({ refusal: 'Not this.' }), 'Not this.'],
  ['chat', openAi({ tool_calls: [call('a', '{}')] }, { finish: 'content_filter' }), 'content_filter'],
  ['responses', responses([{ type: 'message', content: [{ type: 'refusal', refusal: 'Not this.' }] }]), 'Not this.'],
  [
    'responses',
    responses([], { status: 'incomplete', incomplete_details: { reason: 'content_filter' } }),
    'content_filter',
  ],
  ['anthropic', anthropic([], { stop_reason: 'refusal', stop_details: { explanation: 'Not this.' } }), 'Not this.'],
  ['anthropic', anthropic([], { stop_reason: 'refusal' }), 'refusal'],
])('a refusal over %s is quoted, and not tried again', async (api, answer, quoted) => {
  const { reply } = await modelAnswering([answer], APIS[api].settings);
  await expect(reply()).rejects.toMatchObject({
    message: expect.stringContaining(`local refused to answer: "${quoted}"`),
    traits: { retries: 0 },
  });
});

it("Gemini's thinking is paid for, and its malformed call is asked for again", async () => {
  const { reply } = await modelAnswering([
    openAi({ content: 'Hi' }, { usage: { prompt_tokens: 100, completion_tokens: 5, total_tokens: 905 } }),
    openAi({}, { finish: 'function_call_filter: MALFORMED_FUNCTION_CALL' }),
  ]);
  expect((await reply()).usage.outputTokens).toBe(805);
  await expect(reply()).rejects.toMatchObject({
    message: expect.stringContaining('MALFORMED'),
    traits: { retries: 8 },
  });
});

it.each([
  [{ cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.4 } }, 0.5],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 4 } }, 4.25],
  [{ cost: 700 }, null],
])("OpenRouter's own account %j is the cost", async (usage, costUsd) => {
  const { reply } = await modelAnswering([openAi({ content: 'Hi' }, { usage })]);
  expect((await reply()).costUsd).toBe(costUsd);
});
