import { expect, it } from 'vitest';
import { answered, call, modelAnswering, openAi, sentFor, TASK, TOOLS } from '../../test/support/provider.ts';
import { dataEvent, openAiEvents } from '../../test/support/streams.ts';

const sent = async (request, settings) => JSON.stringify(await sentFor('chat', request, settings));

it.each(['local', 'gpt-5.4', 'my-codex'])('a request to %s holds only what it was given', async (name) => {
  expect(Object.keys(await sentFor('chat', {}, { name }))).toEqual(['model', 'stream', 'stream_options', 'messages']);
  const sampling = { temperature: 0, topP: 0.9, maxOutputTokens: 99, reasoningEffort: 'xhigh' };
  expect(await sentFor('chat', { sampling }, { name })).toMatchObject({
    temperature: 0,
    top_p: 0.9,
    reasoning_effort: 'xhigh',
    max_tokens: 99,
  });
});

it("a request's bytes extend those of the one before", async () => {
  const before = [TASK, ...answered('a')];
  const opening = (await sent({ tools: TOOLS, messages: before })).slice(0, -']}'.length);
  const next = await sent({ tools: TOOLS, messages: [...before, ...answered('b')] });
  expect(next.slice(0, opening.length)).toBe(opening);
});

it('Claude behind a gateway has the cache marked after the instructions, and at the last two ends', async () => {
  const messages = [{ role: 'system', content: 'Be good.' }, TASK, ...answered('a'), ...answered(['b', 'c'])];
  const { messages: wire } = await sentFor('chat', { messages }, { name: 'anthropic/claude-sonnet-5.6' });
  const marked = wire.filter(({ content }) => content[0]?.cache_control);
  expect(marked.map(({ role, tool_call_id: id }) => id ?? role)).toEqual(['system', 'a', 'c']);
  expect(await sent({ messages }, { name: 'Qwen/Qwen3-32B' })).not.toContain('cache_control');
});

it("vLLM's reasoning goes back under its own name", async () => {
  const { reply } = await modelAnswering([openAi({ reasoning: 'Hm.', content: 'Hi' })]);
  const { messages } = await sentFor('chat', { messages: [(await reply()).message] });
  expect(messages).toEqual([{ role: 'assistant', content: 'Hi', reasoning: 'Hm.' }]);
});

it('reasoning and signatures go back to the model that gave them, and to no other', async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const reasoning_content = 'Let me think about this.';
  const whole = openAi({ reasoning_content, tool_calls: [{ ...call('a', '{}'), extra_content }, call('b', '{}')] });
  const details = [
    { type: 'reasoning.text', index: 0, text: 'One ', signature: '' },
    { type: 'reasoning.text', index: 0, text: 'two' },
    { type: 'reasoning.text', index: 0, signature: 'sig' },
    { type: 'reasoning.encrypted', index: 0, data: 'xyz' },
  ];
  const detailEvents = details.map((detail) => dataEvent({ choices: [{ delta: { reasoning_details: [detail] } }] }));
  const { reply, shown } = await modelAnswering([{ writes: [...detailEvents, ...openAiEvents(whole.body)] }]);
  const messages = [JSON.parse(JSON.stringify((await reply()).message))];

  const [wire] = (await sentFor('chat', { messages })).messages;
  expect(wire).toMatchObject({
    reasoning_content,
    reasoning_details: [{ text: 'One two', signature: 'sig' }, { data: 'xyz' }],
  });
  expect(wire.tool_calls.map((made) => made.extra_content)).toEqual([extra_content, undefined]);
  expect(await sent({ messages }, { name: 'other' })).not.toMatch(/reasoning|extra_content/);
  expect(shown).toEqual([]);
});
