import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InTurn } from '../../workspace/git/locks.ts';

export type Call = [tool: string, args: object];

export interface ChatRequest {
  tools?: { function: { name: string } }[];
  messages: { role: string; content: string | null }[];
}

/** One conversation's script, and what was seen of it. */
export interface Play {
  /** Put this in the prompt: it is how the model tells conversations apart. */
  tag: string;
  calls: Call[];
  /** For each call, the milliseconds from sending it to having the whole next request. */
  gaps: number[];
  opening?: ChatRequest;
  /** The first reply waits for this. */
  start?(): Promise<void>;
  repliedAt?: number;
  /** When the Reviewer's first request came. */
  reviewedAt?: number;
}

/** How long a reply takes: a silence, and then its text word by word. */
export interface Pace {
  thinkMs: number;
  speakMs: number;
  /** Has replies wait for one another. */
  inTurn?: InTurn;
}

export const OTHER_AGENTS: Call[] = [
  ['submit_review', { approved: true }],
  ['record_lessons', { lessons: [] }],
];

const SAID = 'That is as I expected, so I will go on to the next place.';

/** An OpenAI-compatible endpoint on loopback that streams each reply, by default at once. */
export async function scriptedModel(pace?: Pace) {
  const plays: Play[] = [];
  const reply = (response: ServerResponse, call: Call | undefined, requestLength: number) =>
    pace ? streamSlowly(response, eventsOf(call, requestLength, SAID), pace) : stream(response, call, requestLength);

  const server = createServer(async (request, response) => {
    const text = (await buffer(request)).toString();
    const receivedAt = performance.now();
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();

    const body: ChatRequest = JSON.parse(text);
    const other = OTHER_AGENTS.find(([name]) => body.tools?.some((tool) => tool.function.name === name));
    // An earlier run may be quoted as an example, but the request comes after that.
    const tag = text.match(/ticket-\w{8}/g)?.at(-1);
    const play = body.tools?.length ? plays.find((known) => known.tag === tag) : undefined;
    if (play && other?.[0] === 'submit_review') play.reviewedAt ??= receivedAt;
    if (!play || other) return reply(response, other, text.length);

    if (play.repliedAt) play.gaps.push(receivedAt - play.repliedAt);
    else await play.start?.();
    play.opening ??= body;
    await reply(response, play.calls[play.gaps.length], text.length);
    play.repliedAt = performance.now();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    add(calls: Call[], start?: Play['start']): Play {
      const play = { tag: `ticket-${crypto.randomUUID().slice(0, 8)}`, calls, gaps: [], start };
      plays.push(play);
      return play;
    },
  };
}

export type ScriptedModel = Awaited<ReturnType<typeof scriptedModel>>;

const STREAMING = { 'content-type': 'text/event-stream' };

export function stream(response: ServerResponse, call: Call | undefined, requestLength: number, said = SAID): void {
  const { words, ending } = eventsOf(call, requestLength, said);
  response.writeHead(200, STREAMING).end(words.join('') + ending);
}

function streamSlowly(response: ServerResponse, { words, ending }: ReturnType<typeof eventsOf>, pace: Pace) {
  const { thinkMs, speakMs, inTurn = (work) => work() } = pace;
  return inTurn(async () => {
    await sleep(thinkMs);
    response.writeHead(200, STREAMING);
    for (const word of words) {
      response.write(word);
      await sleep(speakMs / words.length);
    }
    response.end(ending);
  });
}

function eventsOf(call: Call | undefined, requestLength: number, said: string) {
  const words = said.split(/(?<= )/);
  const made = call && { name: call[0], arguments: JSON.stringify(call[1]) };
  const toolCalls = made && [
    { index: 0, id: `call_${crypto.randomUUID().slice(0, 13)}`, type: 'function', function: made },
  ];
  const chunks = [
    ...words.map((content) => ({ choices: [{ index: 0, delta: { role: 'assistant', content } }] })),
    { choices: [{ index: 0, delta: { tool_calls: toolCalls }, finish_reason: call ? 'tool_calls' : 'stop' }] },
    { choices: [], usage: { prompt_tokens: Math.ceil(requestLength / 4), completion_tokens: 50 } },
  ];
  const events = [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`);
  return { words: events.slice(0, words.length), ending: events.slice(words.length).join('') };
}
