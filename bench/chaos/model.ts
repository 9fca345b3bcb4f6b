import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../config/wait.ts';
import { draw } from '../../rewards/maths/draw.ts';
import { type Call, isInterrupted, numberIn, type Ticket } from './tickets.ts';

interface ChatRequest {
  stream?: boolean;
  tools: { function: { name: string } }[];
  messages: { role: string; content: unknown }[];
}

const FAILING_SHARE = 0.1;
const FAILURES: ((response: ServerResponse) => void)[] = [
  (response) => refuse(response, 500, 'The server had an error.'),
  (response) => refuse(response.setHeader('retry-after', 1), 429, 'Too many requests.'),
  (response) => response.destroy(),
];

/** An OpenAI-compatible model. Its reply depends on the request alone, so a replayed call gets the same. */
export async function serveModel(tickets: Ticket[], options: { seed: number; host: string; longestReplyMs: number }) {
  const { seed, host, longestReplyMs } = options;
  const told = new Set<Ticket>();
  const tally = { calls: 0, failed: 0 };

  const server = createServer(async (incoming, response) => {
    // The caller may be killed in mid-sentence.
    const request = (await json(incoming).catch(() => undefined)) as ChatRequest | undefined;
    if (!request) return response.destroy();
    const call = tally.calls++;
    const fail = FAILURES[Math.floor((draw(seed, 'call', call) / FAILING_SHARE) * FAILURES.length)];
    if (fail) {
      tally.failed++;
      return fail(response);
    }
    const ticket = tickets[numberIn(JSON.stringify(request.messages)) - 1];
    const calls = ticket && decide(request, ticket);
    if (!calls) return refuse(response, 400, 'The script has no such step.');
    await sleep(draw(seed, 'reply', call) * longestReplyMs);
    if (stepOf(request) === ticket.heldStep) await until(() => told.has(ticket) || response.destroyed);
    return reply(response, request, calls);
  });
  await once(server.listen(0, host), 'listening');
  server.unref();
  const url = `http://${host}:${(server.address() as AddressInfo).port}/v1`;
  return { url, tally, goOn: (ticket: Ticket) => void told.add(ticket) };
}

function decide(request: ChatRequest, { steps, lesson }: Ticket): Call[] | undefined {
  const { tools, messages } = request;
  const offers = (name: string) => tools.some((tool) => tool.function.name === name);
  if (offers('submit_review')) return [['submit_review', { approved: true, comments: [] }]];
  if (offers('record_lessons')) return [['record_lessons', { lessons: lesson ? [{ text: lesson }] : [] }]];

  const isRepeat = isInterrupted(messages.findLast(({ role }) => role === 'tool')?.content ?? '');
  return steps[stepOf(request)]?.map(([name, args, again = args]) => [name, isRepeat ? again : args]);
}

/** A command that a kill cut short is run again, so its step does not count. */
function stepOf({ messages }: ChatRequest): number {
  const replies = messages.filter(({ role }) => role === 'assistant');
  return replies.length - messages.filter(({ role, content }) => role === 'tool' && isInterrupted(content)).length;
}

function reply(response: ServerResponse, { stream, messages }: ChatRequest, calls: Call[]): void {
  const tool_calls = calls.map(([name, args], index) => ({
    index,
    id: `call_${messages.length}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  const message = { role: 'assistant', content: '', tool_calls };
  const body = JSON.stringify({
    choices: [{ index: 0, finish_reason: 'tool_calls', [stream ? 'delta' : 'message']: message }],
  });
  response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));
}
