import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { APIS, anthropic, call, modelAnswering, openAi, responses, said, TASK } from '../test/support/provider.ts';
import { anthropicEvents, dataEvent, namedEvent, openAiEvents, responsesEvents } from '../test/support/streams.ts';

const TEXT = 'Héllo, 日本語 🎉\u2028 and on';
const ARGUMENTS = '{"content":  "naïve 🎉\\n", "n": 1.0}';
const HALF = '{"path":"app.js","content":"half a fi';

const STREAMS = {
  chat: (args, cutOff) =>
    openAiEvents(
      openAi(
        { content: TEXT, tool_calls: [call('a', args), call('b', '{}')] },
        {
          finish: cutOff ? 'length' : 'tool_calls',
          usage: { prompt_tokens: 50, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 20 } },
        },
      ).body,
    ),
  responses: (args, cutOff) =>
    responsesEvents(
      responses(
        [
          said(TEXT),
          ...[
            ['a', args],
            ['b', '{}'],
          ].map(([call_id, text]) => ({ type: 'function_call', call_id, name: 'grep', arguments: text })),
        ],
        {
          status: cutOff ? 'incomplete' : 'completed',
          usage: { input_tokens: 50, output_tokens: 7, input_tokens_details: { cached_tokens: 20 } },
        },
      ).body,
    ),
  anthropic: (args, cutOff) =>
    anthropicEvents(
      anthropic(
        [
          { type: 'text', text: TEXT },
          { type: 'tool_use', id: 'a', name: 'grep', input: args },
          { type: 'tool_use', id: 'b', name: 'grep', input: {} },
        ],
        {
          stop_reason: cutOff ? 'max_tokens' : 'tool_use',
          usage: { input_tokens: 30, cache_read_input_tokens: 20, output_tokens: 7 },
        },
      ).body,
    ),
};

const REPLY = {
  message: {
    role: 'assistant',
    content: TEXT,
    toolCalls: [
      { id: 'a', name: 'grep', arguments: ARGUMENTS },
      { id: 'b', name: 'grep', arguments: '{}' },
    ],
  },
  usage: { inputTokens: 50, cachedTokens: 20, cacheWriteTokens: 0, outputTokens: 7 },
  costUsd: null,
};

describe.each(Object.keys(APIS))('a stream over %s', (api) => {
  const { settings } = APIS[api];
  const events = STREAMS[api](ARGUMENTS);
  const errorEvent = (data) => (api === 'anthropic' ? 'event: error\n' : '') + dataEvent(data);
  const finish = events.findIndex((event) => /"(finish|stop)_reason":"|response.completed/.test(event));

  it('shows its text before it has ended, and gives the reply as it was written', async () => {
    const first = events.findIndex((event) => event.includes('Héllo'));
    async function* writes() {
      yield* events.slice(0, first + 1);
      await expect.poll(() => model.shown, { timeout: 60_000 }).toHaveLength(1);
      yield* events.slice(first + 1);
    }
    const model = await modelAnswering([{ writes: writes() }], settings);
    expect(await model.reply()).toEqual(REPLY);
    expect(model.shown.join('')).toBe(TEXT);
    expect(model.requests[0].body.stream).toBe(true);
  });

  it('is the same however it is split, labelled and spaced', async () => {
    let answer = {};
    const { reply } = await modelAnswering([() => answer], settings);
    const variation = fc.record({
      size: fc.integer({ min: 5, max: 200 }),
      newline: fc.constantFrom('\n', '\r\n', '\r'),
      opening: fc.constantFrom('', '\ufeff', '\n', ': working\n\n'),
      between: fc.constantFrom('', ': keep-alive\n\n'),
      type: fc.constantFrom('text/event-stream', 'application/json'),
      isTrimmed: fc.boolean(),
    });
    const property = fc.asyncProperty(variation, async ({ size, newline, opening, between, type, isTrimmed }) => {
      const text = opening + events.join(between);
      const bytes = Buffer.from((isTrimmed ? text.trimEnd() : text).replaceAll('\n', newline));
      const writes = Array.from({ length: bytes.length / size + 1 }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      answer = { writes, headers: { 'content-type': type } };
      expect(await reply()).toEqual(REPLY);
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  });

  it('that hits the limit is marked, and its arguments are not completed', async () => {
    const { reply } = await modelAnswering([{ writes: STREAMS[api](HALF, true) }], settings);
    expect((await reply()).message).toMatchObject({ cutOff: true, toolCalls: [{ arguments: HALF }, {}] });
  });

  it.each(['end', 'hang up'])('that stops anywhere before its finish (%s) is a failure to retry', async (ending) => {
    const text = events.slice(0, finish + 1).join('');
    const lengths = [...events.keys()].slice(1, finish + 1).map((count) => events.slice(0, count).join('').length);
    const answers = [0, ...lengths, ...lengths.map((length) => length + 30)].map((length) => ({
      writes: [text.slice(0, length)],
      ending,
    }));
    const { reply } = await modelAnswering(answers, settings);
    for (const _ of answers) {
      const { message, traits } = await reply().catch((error) => error);
      expect([message, traits.retries]).toEqual([expect.stringMatching(/broke off/), 4]);
    }
  });

  it.each([
    ['stalls', () => ({ writes: events.slice(0, finish), ending: 'silence' })],
    ['never starts', () => 'silence'],
    ['only keeps alive', () => ({ writes: keepAlives() })],
  ])('that %s times out', async (_, answer) => {
    const { reply } = await modelAnswering([answer], settings, 50);
    await expect(reply()).rejects.toMatchObject({ traits: { retries: 1, timedOut: true } });
  });

  it('is complete at its last event, though the server leaves it open', async () => {
    const { reply } = await modelAnswering([{ writes: events, ending: 'silence' }], settings);
    expect(await reply()).toEqual(REPLY);
  });

  it("ends with the run's own reason when that is stopped", async () => {
    const { reply, controller } = await modelAnswering(
      [{ writes: events.slice(0, finish), ending: 'silence' }],
      settings,
    );
    await expect(reply([TASK], { onText: () => controller.abort(new Error('Cancelled')) })).rejects.toThrow(
      'Cancelled',
    );
  });

  it.each([
    [namedEvent({ type: 'error', error: { type: 'overloaded_error', message: 'Full' } }), /busy.*Full/, 4],
    [namedEvent({ type: 'error', error: { type: 'authentication_error', message: 'No' } }), /refused the key/, 0],
    [errorEvent({ error: { type: 'invalid_request_error', message: 'prompt is too long' } }), /no longer fits/, 0],
    [errorEvent({ error: { code: 'insufficient_quota', message: 'Pay' } }), /quota is spent/, 0],
    [errorEvent([{ error: { code: 429, message: 'Slow' } }]), /busy.*429 Slow/, 4],
    [errorEvent({ error: 'The stream failed' }), /busy.*stream failed/, 4],
    ['event: error\ndata: upstream died\n\n', /busy|broke off/, 4],
  ])('explains the event %j', async (event, message, retries) => {
    const writes = [...events.slice(0, 4), event, ...events.slice(4)];
    const { reply, requests } = await modelAnswering([{ writes }], settings);
    await expect(reply()).rejects.toMatchObject({ message: expect.stringMatching(message), traits: { retries } });
    expect(requests).toHaveLength(1);
  });
});

it.each([
  ['[DONE] with no finish', (events) => events.filter((event) => !event.includes('"tool_calls"}'))],
  ['a finish that reports an error', (events) => events.map((event) => event.replace('"tool_calls"}', '"error"}'))],
])('%s yields no call', async (_, damage) => {
  const { reply } = await modelAnswering([{ writes: damage(STREAMS.chat(ARGUMENTS)) }]);
  await expect(reply()).rejects.toThrow('broke off');
});

it('a stream needs a finish even when its event holds a whole message', async () => {
  const { body } = openAi({ tool_calls: [{ id: 'a', function: { name: 'grep' } }] }, { finish: null });
  const { reply } = await modelAnswering([{ writes: [dataEvent(body)] }, { body }]);
  await expect(reply()).rejects.toThrow('broke off');
  expect((await reply()).message.toolCalls).toHaveLength(1);
});

it('a stream with no usage is estimated by size', async () => {
  const { reply } = await modelAnswering([{ writes: openAiEvents(openAi({ content: TEXT }).body) }]);
  const { usage } = await reply();
  expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(0);
});

function* keepAlives() {
  for (;;) yield ': working\n\n';
}
