import { expect, it } from 'vitest';
import { answered, anthropic, modelAnswering, sentFor, TASK, TOOLS } from '../../test/support/provider.ts';
import { anthropicEvents } from '../../test/support/streams.ts';

const SYSTEM = { role: 'system', content: 'Be good.' };
const sent = (request, settings) => sentFor('anthropic', request, settings);
const marksIn = ({ messages }) =>
  messages
    .flatMap(({ content }) => content)
    .flatMap((block) => (block.cache_control ? (block.tool_use_id ?? block.text) : []));

it('a request holds only what it was given, and a limit that suits the window', async () => {
  expect(await sent({})).toEqual({
    model: 'local',
    stream: true,
    max_tokens: 64_000,
    thinking: { type: 'adaptive' },
    messages: expect.any(Array),
  });
  expect((await sent({}, { contextTokens: 16_000 })).max_tokens).toBe(4000);
  const sampling = { temperature: 0, topP: 0.9, maxOutputTokens: 99, reasoningEffort: 'low' };
  expect(await sent({ sampling })).toMatchObject({
    temperature: 0,
    top_p: 0.9,
    max_tokens: 99,
    output_config: { effort: 'low' },
  });
});

it('the cache is marked after the instructions, where the last request ended, and where this one does', async () => {
  const many = Array.from({ length: 30 }, (_, i) => `b${i}`);
  const before = [SYSTEM, TASK, ...answered('a'), { role: 'user', content: 'Go on.' }];
  const [first, second] = await Promise.all(
    [before, [...before, ...answered(many)]].map((messages) => sent({ messages, tools: TOOLS })),
  );

  expect([marksIn(first), marksIn(second)]).toEqual([
    ['Do it.', 'Go on.'],
    ['Go on.', 'b29'],
  ]);
  expect(second.system).toEqual([{ type: 'text', text: 'Be good.', cache_control: { type: 'ephemeral' } }]);
  expect((await sent({ tools: TOOLS })).tools[0].cache_control).toBeDefined();
  const unmarked = (request) => JSON.stringify(request, (key, value) => (key === 'cache_control' ? undefined : value));
  expect(unmarked(second)).toContain(unmarked(first).slice(0, -']}'.length));
});

it("another provider's ids are made valid, alike in the call and in its result", async () => {
  const [, call, result] = (await sent({ messages: [TASK, ...answered('functions.grep:0')] })).messages;
  expect(call.content).toEqual([{ type: 'tool_use', id: expect.stringMatching(/^\w+$/), name: 'grep', input: {} }]);
  expect(result.content[0].tool_use_id).toBe(call.content[0].id);
});

it('thinking goes back unchanged and in its place, to the model that gave it and to no other', async () => {
  const blocks = [
    { type: 'thinking', thinking: 'Let me think about this.', signature: 'signed' },
    { type: 'text', text: 'Looking.' },
    { type: 'redacted_thinking', data: 'xyz' },
    { type: 'tool_use', id: 'a', name: 'grep', input: { q: 1 } },
  ];
  const { reply, shown } = await modelAnswering([{ writes: anthropicEvents(anthropic(blocks).body) }], {
    provider: 'anthropic',
  });
  const messages = [TASK, (await reply()).message];

  expect((await sent({ messages })).messages[1].content).toEqual(blocks);
  expect((await sent({ messages }, { name: 'other' })).messages[1].content).toEqual([blocks[1], blocks[3]]);
  expect(shown).toEqual(['Looking.']);
});

it.each([
  ['claude-opus-4-8', {}, { type: 'adaptive' }],
  ['claude-sonnet-4-6-20260217', {}, { type: 'adaptive' }],
  ['claude-sonnet-7', { reasoningEffort: 'max' }, { type: 'adaptive' }],
  ['claude-haiku-4-5', {}, { type: 'enabled', budget_tokens: 16_000 }],
  ['claude-sonnet-4-20250514', { maxOutputTokens: 4000 }, { type: 'enabled', budget_tokens: 2000 }],
  ['claude-3-5-haiku-latest', {}, undefined],
  ['claude-opus-4-6', { temperature: 0 }, undefined],
  ['claude-opus-4-8', { reasoningEffort: 'none' }, { type: 'disabled' }],
])('%s with the sampling %j is told to think by %j', async (name, sampling, thinking) => {
  expect((await sent({ sampling }, { name })).thinking).toEqual(thinking);
});

it.each([
  ['claude-opus-5-6', false],
  ['claude-sonnet-4-5', true],
])('%s gets back its thinking from before a digest: %s', async (name, isKept) => {
  const [reply, result] = answered('a');
  const echo = { model: `anthropic:${name}`, data: [{ type: 'thinking', thinking: 'Hm.', signature: 'signed' }] };
  const { messages } = await sent({ messages: [TASK, { ...reply, echo }, result], rewritten: 3 }, { name });
  expect(messages[1].content[0].type).toBe(isKept ? 'thinking' : 'tool_use');
});
