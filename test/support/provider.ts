import { text } from 'node:stream/consumers';
import { createScrub } from '../../config/secrets/scrub.ts';
import { createModel } from '../../models/client.ts';
import { listening } from './listening.ts';

export const KEY = 'canary-key-1234';
export const TASK = { role: 'user', content: 'Do it.' };
export const TOOLS = [{ name: 'grep', description: 'Find.', parameters: { type: 'object', properties: {} } }];

let servers = 0;

/**
 * A model whose server gives `answers` in order, and then the last one again. An answer is 'hang up', 'silence',
 * `{ status, headers, body }`, `{ writes, ending }` for a stream, or a function of the request's body that gives one.
 */
export async function modelAnswering(answers, settings = {}, replyMs = undefined) {
  const requests = [];
  const url = await listening(async (request, response) => {
    const sent = await text(request);
    const next = answers[requests.length] ?? answers.at(-1);
    requests.push({
      url: request.url,
      headers: request.headers,
      sent,
      body: JSON.parse(sent),
      port: request.socket.remotePort,
    });
    await respond(response, typeof next === 'function' ? next(JSON.parse(sent)) : next);
  });
  // The client remembers each server by its URL, and a port may come round again.
  const baseUrl = `${url}/${servers++}`;
  const endpoint = { provider: 'openai', name: 'local', baseUrl, apiKey: KEY, apiKeyEnv: 'MY_KEY', ...settings };
  const model = createModel(endpoint, createScrub({}, [KEY]), replyMs);
  const controller = new AbortController();
  const shown = [];
  const reply = (messages = [TASK], more = {}) =>
    model.reply({ messages, tools: TOOLS, signal: controller.signal, onText: (piece) => shown.push(piece), ...more });
  return { reply, requests, controller, shown, baseUrl, endpoint };
}

async function respond(response, answer) {
  if (answer === 'silence') return;
  if (answer === 'hang up') return void response.destroy();
  const { status = 200, headers, body, writes, ending } = answer;
  if (!writes) {
    const isPage = typeof body === 'string';
    response.writeHead(status, { 'content-type': isPage ? 'text/html' : 'application/json', ...headers });
    return void response.end(isPage ? body : JSON.stringify(body));
  }
  response.writeHead(status, { 'content-type': 'text/event-stream', ...headers });
  for await (const piece of writes) {
    if (response.destroyed) return;
    await new Promise((resolve) => response.write(piece, () => setImmediate(resolve)));
  }
  if (ending === 'hang up') response.destroy();
  else if (ending !== 'silence') response.end();
}

export const openAi = (message, { finish = 'stop', usage = undefined } = {}) => ({
  body: { choices: [{ message: { role: 'assistant', content: null, ...message }, finish_reason: finish }], usage },
});
export const anthropic = (content, rest = {}) => ({
  body: {
    type: 'message',
    role: 'assistant',
    content,
    stop_reason: 'end_turn',
    usage: { input_tokens: 1, output_tokens: 1 },
    ...rest,
  },
});
export const responses = (output, rest = {}) => ({
  body: { object: 'response', status: 'completed', output, ...rest },
});
export const said = (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });

/** The settings that choose each API, and a plain reply of it. */
export const APIS = {
  chat: { settings: {}, fine: openAi({ content: 'Hi' }) },
  responses: { settings: { api: 'responses' }, fine: responses([said('Hi')]) },
  anthropic: { settings: { provider: 'anthropic' }, fine: anthropic([{ type: 'text', text: 'Hi' }]) },
};

/** The body that a model with these settings is sent for `request`. */
export async function sentFor(api, { messages = [TASK], ...request } = {}, settings = {}) {
  const { reply, requests } = await modelAnswering([APIS[api].fine], { ...APIS[api].settings, ...settings });
  await reply(messages, { tools: [], ...request });
  return requests[0].body;
}

export const call = (id, args, name = 'grep') => ({ id, function: { name, arguments: args } });
export const failing = (status, message, headers = {}) => ({ status, headers, body: { error: { message } } });

/** A reply that calls grep once for each id, and the results. */
export const answered = (ids, args = '{}') => [
  { role: 'assistant', content: '', toolCalls: [ids].flat().map((id) => ({ id, name: 'grep', arguments: args })) },
  ...[ids].flat().map((callId) => ({ role: 'tool', callId, content: 'result' })),
];
