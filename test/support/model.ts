import { json } from 'node:stream/consumers';
import { apiAt } from './apis.ts';
import { listening } from './listening.ts';
import { eventsFor } from './streams.ts';

export { USAGE } from './apis.ts';
export const KEY = 'test-key-4f9a1c07d2';

/** A reply that calls tools: `call('grep', { query })`, or several joined by `together`. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });
export const together = (...replies) => ({ calls: replies.flatMap((reply) => reply.calls) });
export const write = (path, content) => call('write_file', { path, content });
export const finish = (summary = 'Make the change') => call('finish', { summary });
export const answer = (summary) => call('finish', { summary, noChange: true });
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
 * A model on loopback that speaks OpenAI's two APIs and Anthropic's, as strictly as they do. `faults` holds what it
 * has refused. Each role has a list of replies, or a function of the request. The Reviewer approves and the
 * Memory model learns nothing once their lists run out. A reply with `stream`, an async generator of text, is sent as
 * OpenAI's events; one with `inputTokens` reports that many.
 */
export async function scriptedModel(script = {}) {
  const scripts = { coder: [], reviewer: [], memory: [], planner: [], subagent: [], ...script };
  const fallbacks = { reviewer: approve(), memory: learn(), doctor: call('ready') };
  const requests = {
    coder: [],
    reviewer: [],
    memory: [],
    planner: [],
    subagent: [],
    doctor: [],
    improver: [],
    reword: [],
  };
  const faults = [];
  let calls = 0;

  async function answer(incoming) {
    const protocol = apiAt(incoming.url);
    // A test may kill the client in the middle of a request.
    const body = await json(incoming).catch(() => undefined);
    if (!body) return { status: 400, body: { error: { message: 'The request is cut off, or is not JSON' } } };
    if (protocol.key(incoming.headers) !== KEY)
      return { status: 401, body: { error: { message: 'Incorrect API key' } } };
    const fault = protocol.fault(body);
    if (fault) {
      faults.push(fault);
      return { status: 400, body: { error: { type: 'invalid_request_error', message: fault } } };
    }

    const tools = body.tools.map((tool) => tool.function?.name ?? tool.name);
    const texts = protocol.texts(body);
    const reader = texts[0].startsWith('You are the Planner') ? 'planner' : 'subagent';
    const role = Object.keys(LAST_TOOLS).find((name) => tools.includes(LAST_TOOLS[name])) ?? reader;
    const request = { body, headers: incoming.headers, tools, text: texts.join('\n'), last: texts.at(-1) };
    requests[role].push(request);

    const next = (Array.isArray(scripts[role]) ? scripts[role].shift() : scripts[role]) ?? fallbacks[role];
    const reply = typeof next === 'function' ? await next(request) : next;
    if (!reply) return { status: 400, body: { error: { message: `The ${role}'s script has ended` } } };
    if (reply.status) return reply;
    const withIds = (reply.calls ?? []).map((made) => ({ ...made, id: `call_${calls++}` }));
    return { status: 200, body: protocol.reply({ ...reply, calls: withIds }, body), stream: reply.stream, asked: body };
  }

  const url = await listening(async (incoming, response) => {
    const { status, headers, body, stream, asked } = await answer(incoming);
    if (stream) return sendEvents(response, stream(), body);
    if (asked?.stream) {
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(eventsFor(body, asked).join(''));
    }
    return response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  return { url, scripts, requests, faults };
}

const LAST_TOOLS = {
  coder: 'finish',
  reviewer: 'submit_review',
  memory: 'record_lessons',
  doctor: 'ready',
  improver: 'propose_changes',
  reword: 'record_report',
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
