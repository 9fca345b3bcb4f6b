import { expect, it } from 'vitest';
import { answered, anthropic, failing, modelAnswering, openAi, TASK, TOOLS } from '../test/support/provider.ts';
import { dataEvent } from '../test/support/streams.ts';
import { createModel } from './client.ts';

const FINE = openAi({ content: 'Hi' });
const REQUEST = { messages: [TASK, ...answered('call_1')], tools: TOOLS, sampling: { maxOutputTokens: 9000 } };

it.each([
  [400, 'Unknown parameter: stream_options', (body) => body.stream_options],
  [400, "Unsupported value: 'stream' does not support true", (body) => body.stream],
  [500, 'Cannot use tools with stream', (body) => body.stream],
  [400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", (body) => body.max_tokens],
  [400, 'max_tokens: 9000 > 8192, which is the maximum', (body) => body.max_tokens > 8192],
  [400, 'Function call is missing a thought_signature', ({ messages }) => !messages[1].tool_calls[0].extra_content],
  [400, 'reasoning_content is missing in a message', ({ messages }) => !messages[1].reasoning_content],
  [400, 'Tool call id must have a length of 9', ({ messages }) => messages[2].tool_call_id.length !== 9],
])('a server that says %i "%s" is asked its way, by later runs too', async (status, message, isRefused) => {
  const { reply, requests, endpoint, controller, shown } = await modelAnswering([
    (body) => (isRefused(body) ? failing(status, message) : FINE),
  ]);
  await reply(REQUEST.messages, REQUEST);
  await createModel(endpoint, String).reply({ ...REQUEST, signal: controller.signal });
  expect(requests.map(({ body }) => Boolean(isRefused(body)))).toEqual([true, false, false]);
  expect(shown).toEqual(['Hi']);
});

it('a refusal that has another cause, or a passing failure, does not end streaming', async () => {
  const refused = failing(400, 'Bad streaming request');
  const { reply, requests } = await modelAnswering([refused, refused, failing(500, 'The stream died'), FINE]);
  await expect(reply()).rejects.toThrow('rejected');
  await expect(reply()).rejects.toThrow('busy');
  await reply();
  expect(requests.map(({ body }) => body.stream)).toEqual([true, undefined, true, true]);
});

it('a server whose streams never have a finish is asked for whole replies', async () => {
  const unfinished = { writes: [dataEvent({ choices: [{ delta: { content: 'Hi' } }] }), dataEvent('[DONE]')] };
  const { reply } = await modelAnswering([(body) => (body.stream ? unfinished : FINE)]);
  const outcomes = [];
  for (let i = 0; i < 4; i++) outcomes.push((await reply().catch(() => undefined))?.message.content);
  expect(outcomes).toEqual([undefined, undefined, 'Hi', 'Hi']);
});

it('thinking that is refused is left out for the rest of that run only', async () => {
  const thought = anthropic([
    { type: 'thinking', thinking: 'Hm.', signature: 'stale' },
    { type: 'text', text: 'Hi' },
  ]);
  const { reply, requests, endpoint, controller } = await modelAnswering(
    [thought, failing(400, 'Invalid `signature` in `thinking` block'), thought],
    { provider: 'anthropic' },
  );
  const messages = [TASK, (await reply()).message, TASK];
  await reply(messages);
  await reply(messages);
  await createModel(endpoint, String).reply({ messages, tools: [], signal: controller.signal });
  expect(requests.map(({ sent }) => sent.includes('stale'))).toEqual([false, true, false, false, true]);
});
