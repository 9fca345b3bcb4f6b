import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { draw } from '../../rewards/maths/draw.ts';
import { type Call, numberIn, type Ticket } from './tickets.ts';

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

/** An OpenAI-compatible model on loopback. Its reply depends on the request alone, so a replayed call gets the same. */
export async function serveModel(tickets: Ticket[], seed: number) {
  const tally = { calls: 0, failed: 0 };

  const server = createServer(async (incoming, response) => {
    // The caller may be killed in mid-sentence.
    const request = (await json(incoming).catch(() => undefined)) as ChatRequest | undefined;
    if (!request) return response.destroy();
    const fail = FAILURES[Math.floor((draw(seed, 'call', tally.calls++) / FAILING_SHARE) * FAILURES.length)];
    if (fail) {
      tally.failed++;
      return fail(response);
    }
    const ticket = tickets[numberIn(JSON.stringify(request.messages)) - 1];
    const calls = ticket && decide(request, ticket);
    return calls ? reply(response, request, calls) : refuse(response, 400, 'The script has no such step.');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, tally };
}

function decide({ tools, messages }: ChatRequest, { steps, lesson }: Ticket): Call[] | undefined {
  const offers = (name: string) => tools.some((tool) => tool.function.name === name);
  if (offers('submit_review')) return [['submit_review', { approved: true, comments: [] }]];
  if (offers('record_lessons')) return [['record_lessons', { lessons: lesson ? [{ text: lesson }] : [] }]];

  const replies = messages.filter(({ role }) => role === 'assistant');
  // A command that a kill cut short is run again.
  const repeats = messages.filter(
    ({ role, content }) => role === 'tool' && /interrupted/.test(JSON.stringify(content)),
  );
  return steps[replies.length - repeats.length];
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
