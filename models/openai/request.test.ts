import { expect, it } from 'vitest';
import { answered, call, modelAnswering, openAi, TASK, TOOLS } from '../../test/support/provider.ts';
import { dataEvent, openAiEvents } from '../../test/support/streams.ts';
import { body, credentials } from './request.ts';

const LOCAL = { provider: 'openai', name: 'local', baseUrl: 'http://localhost/v1' };
const HOSTED = { ...LOCAL, baseUrl: 'https://api.openai.com/v1' };
const sent = (request, endpoint = LOCAL) =>
  JSON.stringify(body({ messages: [TASK], tools: [], ...request }, endpoint, {}));

it('a request holds only what it was given', () => {
  expect(Object.keys(JSON.parse(sent({})))).toEqual(['model', 'stream', 'stream_options', 'messages']);
  const sampling = { temperature: 0, topP: 0.9, maxOutputTokens: 99, reasoningEffort: 'low' };
  expect(sent({ sampling })).toContain('"temperature":0,"top_p":0.9,"reasoning_effort":"low","max_tokens":99,');
  expect(sent({ sampling }, HOSTED)).toContain('"low","max_completion_tokens":99,');
});

it("a request's bytes extend those of the one before", () => {
  const before = [TASK, ...answered('a')];
  const opening = sent({ tools: TOOLS, messages: before }).slice(0, -']}'.length);
  expect(sent({ tools: TOOLS, messages: [...before, ...answered('b')] }).slice(0, opening.length)).toBe(opening);
});

it('only OpenAI itself is told the organisation', () => {
  const env = { OPENAI_ORG_ID: 'org-1', OPENAI_PROJECT_ID: 'proj-1' };
  expect(credentials(HOSTED, env)).toMatchObject({ 'openai-organization': 'org-1', 'openai-project': 'proj-1' });
  const lookalike = { ...LOCAL, baseUrl: 'https://api.openai.com.example/v1' };
  expect(Object.keys(credentials(lookalike, env))).toEqual(['authorization']);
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

  const [wire] = JSON.parse(sent({ messages })).messages;
  expect(wire).toMatchObject({
    reasoning_content,
    reasoning_details: [{ text: 'One two', signature: 'sig' }, { data: 'xyz' }],
  });
  expect(wire.tool_calls.map((made) => made.extra_content)).toEqual([extra_content, undefined]);
  expect(sent({ messages }, { ...LOCAL, name: 'other' })).not.toMatch(/reasoning|extra_content/);
  expect(shown).toEqual([]);
});
