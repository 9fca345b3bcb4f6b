import { expect, it } from 'vitest';
import { answered, anthropic, modelAnswering, TASK, TOOLS } from '../../test/support/provider.ts';
import { anthropicEvents } from '../../test/support/streams.ts';
import { body } from './request.ts';

const CLAUDE = { provider: 'anthropic', name: 'local', baseUrl: 'http://localhost' };
const SYSTEM = { role: 'system', content: 'Be good.' };
const sent = (request, endpoint = CLAUDE) =>
  JSON.parse(JSON.stringify(body({ messages: [TASK], tools: [], ...request }, endpoint, {})));
const marksIn = ({ messages }) =>
  messages
    .flatMap(({ content }) => content)
    .flatMap((block) => (block.cache_control ? (block.tool_use_id ?? block.text) : []));

it('a request holds only what it was given, and a limit that suits the window', () => {
  expect(sent({})).toEqual({ model: 'local', stream: true, max_tokens: 32_000, messages: expect.any(Array) });
  expect(sent({}, { ...CLAUDE, contextTokens: 16_000 }).max_tokens).toBe(4000);
  const sampling = { temperature: 0, topP: 0.9, maxOutputTokens: 99, reasoningEffort: 'low' };
  expect(sent({ sampling })).toMatchObject({
    temperature: 0,
    top_p: 0.9,
    max_tokens: 99,
    output_config: { effort: 'low' },
  });
});

it('the cache is marked after the instructions, where the last request ended, and where this one does', () => {
  const many = Array.from({ length: 30 }, (_, i) => `b${i}`);
  const before = [SYSTEM, TASK, ...answered('a'), { role: 'user', content: 'Go on.' }];
  const [first, second] = [before, [...before, ...answered(many)]].map((messages) => sent({ messages, tools: TOOLS }));

  expect([marksIn(first), marksIn(second)]).toEqual([
    ['Do it.', 'Go on.'],
    ['Go on.', 'b29'],
  ]);
  expect(second.system).toEqual([{ type: 'text', text: 'Be good.', cache_control: { type: 'ephemeral' } }]);
  expect(sent({ tools: TOOLS }).tools[0].cache_control).toBeDefined();
  const unmarked = (request) => JSON.stringify(request, (key, value) => (key === 'cache_control' ? undefined : value));
  expect(unmarked(second)).toContain(unmarked(first).slice(0, -']}'.length));
});

it("another provider's ids are made valid, alike in the call and in its result", () => {
  const [, call, result] = sent({ messages: [TASK, ...answered('functions.grep:0')] }).messages;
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

  expect(sent({ messages }).messages[1].content).toEqual(blocks);
  expect(sent({ messages }, { ...CLAUDE, name: 'other' }).messages[1].content).toEqual([blocks[1], blocks[3]]);
  expect(shown).toEqual(['Looking.']);
});
