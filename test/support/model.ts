import { json } from 'node:stream/consumers';
import { listening } from './listening.ts';
import { eventsFor } from './streams.ts';

export const KEY = 'test-key-4f9a1c07d2';
export const USAGE = { input: 1000, cached: 400, output: 50 };

/** A reply that calls tools: `call('grep', { query })`, or several joined by `together`. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });
export const together = (...replies) => ({ calls: replies.flatMap((reply) => reply.calls) });
export const write = (path, content) => call('write_file', { path, content });
export const finish = (summary = 'Make the change') => call('finish', { summary });
export const approve = (more = {}) => call('submit_review', { approved: true, comments: [], ...more });
export const learn = (...lessons) => call('record_lessons', { lessons });

/** A reply that waits until `open` is called. `reached` resolves when the request for it has come. */
export function held(reply) {
  const gate = {
    reply: async () => {
      gate.arrive();
      await opened;
      return reply;
    },
  };
  const opened = new Promise((resolve) => Object.assign(gate, { open: resolve }));
  gate.reached = new Promise((resolve) => Object.assign(gate, { arrive: resolve }));
  return gate;
}

/**
 * A model on loopback that speaks OpenAI's and Anthropic's protocols, and is as strict as they are about keys and
 * unanswered calls. Each role has a list of replies, or a function of the request. The Reviewer approves and the
 * Memory model learns nothing once their lists run out. A reply with `stream`, an async generator of text, is sent as
 * OpenAI's events; one with `inputTokens` reports that many.
 */
export async function scriptedModel(script = {}) {
  const scripts = { coder: [], reviewer: [], memory: [], planner: [], subagent: [], ...script };
  const fallbacks = { reviewer: approve(), memory: learn(), doctor: call('ready') };
  const requests = { coder: [], reviewer: [], memory: [], planner: [], subagent: [], doctor: [], improver: [] };
  let calls = 0;

  async function answer(incoming) {
    const protocol = incoming.url.startsWith('/v1/messages') ? ANTHROPIC : OPENAI;
    // A test may kill the client in the middle of a request.
    const body = await json(incoming).catch(() => undefined);
    if (!body) return { status: 400, body: { error: { message: 'The request is cut off, or is not JSON' } } };
    if (protocol.key(incoming.headers) !== KEY)
      return { status: 401, body: { error: { message: 'Incorrect API key' } } };
    const { asked, answered } = protocol.callIds(body.messages);
    if (asked.join() !== answered.join())
      return { status: 400, body: { error: { message: 'A tool call has no result' } } };

    const tools = body.tools.map((tool) => tool.function?.name ?? tool.name);
    const texts = body.messages.map((message) => textOf(message.content));
    const reader = textOf(body.system ?? texts[0]).startsWith('You are the Planner') ? 'planner' : 'subagent';
    const role = Object.keys(LAST_TOOLS).find((name) => tools.includes(LAST_TOOLS[name])) ?? reader;
    const request = { body, tools, text: texts.join('\n'), last: texts.at(-1) };
    requests[role].push(request);

    const next = (Array.isArray(scripts[role]) ? scripts[role].shift() : scripts[role]) ?? fallbacks[role];
    const reply = typeof next === 'function' ? await next(request) : next;
    if (!reply) return { status: 400, body: { error: { message: `The ${role}'s script has ended` } } };
    if (reply.status) return reply;
    const withIds = (reply.calls ?? []).map((made) => ({ ...made, id: `call_${calls++}` }));
    return { status: 200, body: protocol.reply({ ...reply, calls: withIds }), stream: reply.stream, asked: body };
  }

  const url = await listening(async (incoming, response) => {
    const { status, headers, body, stream, asked } = await answer(incoming);
    if (stream) return sendEvents(response, stream(), body);
    if (asked?.stream) {
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(eventsFor(body, asked).join(''));
    }
    return response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  return { url, scripts, requests };
}

const LAST_TOOLS = {
  coder: 'finish',
  reviewer: 'submit_review',
  memory: 'record_lessons',
  doctor: 'ready',
  improver: 'propose_changes',
};

async function sendEvents(response, texts, { choices: [{ message, finish_reason }], usage }) {
  const send = (choice, more) => response.write(`data: ${JSON.stringify({ choices: [choice], ...more })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const content of texts) send({ delta: { content } });
  send(
    { delta: { tool_calls: message.tool_calls.map((made, index) => ({ index, ...made })) }, finish_reason },
    { usage },
  );
  response.end('data: [DONE]\n\n');
}

function textOf(content) {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

const OPENAI = {
  key: (headers) => headers.authorization?.replace('Bearer ', ''),
  callIds: (messages) => ({
    asked: messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id),
    answered: messages.flatMap((message) => message.tool_call_id ?? []),
  }),
  reply: ({ say = null, calls, cutOff, inputTokens = USAGE.input }) => ({
    choices: [
      {
        finish_reason: cutOff ? 'length' : 'stop',
        message: {
          role: 'assistant',
          content: say,
          tool_calls: calls.map(({ id, name, args }) => ({
            id,
            type: 'function',
            function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
          })),
        },
      },
    ],
    usage: {
      prompt_tokens: inputTokens,
      completion_tokens: USAGE.output,
      prompt_tokens_details: { cached_tokens: USAGE.cached },
    },
  }),
};

const ANTHROPIC = {
  key: (headers) => headers['x-api-key'] ?? OPENAI.key(headers),
  callIds(messages) {
    const blocks = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
    return {
      asked: blocks.filter((block) => block.type === 'tool_use').map(({ id }) => id),
      answered: blocks.flatMap((block) => block.tool_use_id ?? []),
    };
  },
  reply: ({ say, calls, cutOff }) => ({
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    stop_reason: cutOff ? 'max_tokens' : 'tool_use',
    content: [
      ...(say ? [{ type: 'text', text: say }] : []),
      ...calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
    ],
    usage: {
      input_tokens: USAGE.input - USAGE.cached,
      cache_read_input_tokens: USAGE.cached,
      output_tokens: USAGE.output,
    },
  }),
};
