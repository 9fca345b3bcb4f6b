import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Stream } from '@anthropic-ai/sdk/core/streaming';
import { BrokenReply, NO_MESSAGE, refusal, refusalIn } from './errors.ts';

/** Well above the longest reply, even with each token in an event of its own. */
const MOST_BYTES = 128 * 1024 * 1024;

export type Answer = { body: unknown } | { events: AsyncIterable<unknown> };

/** Tells a stream from a whole body by its content: servers ignore `stream`, and mislabel what they send. */
export async function readAnswer(response: IncomingMessage): Promise<Answer> {
  const { statusCode = 0, headers } = response;
  const { opening, chunks } = await peek(chunksOf(response));
  const isOk = statusCode >= 200 && statusCode < 300;
  const isStream = opening ? /^[:deir]/.test(opening) : headers['content-type']?.includes('event-stream');
  if (isOk && isStream) return { events: eventsIn(chunks) };

  const text = new TextDecoder().decode(await buffer(chunks));
  const body = parsed(text);
  if (!isOk) throw refusal(statusCode, body ?? text, headers);
  // Gateways such as OpenRouter send 200 before the model has answered, and then report its failure in the body.
  const refused = refusalIn(body, headers);
  if (refused) throw refused;
  if (body !== undefined) return { body };
  throw opening.startsWith('{') ? new BrokenReply('its JSON is incomplete') : new Error(NO_MESSAGE);
}

async function* chunksOf(response: IncomingMessage): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of response.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) throw new Error('its answer has no end');
    yield chunk;
  }
}

/** The first text that is not blank, and all the chunks again. */
async function peek(source: AsyncGenerator<Buffer>): Promise<{ opening: string; chunks: AsyncIterable<Buffer> }> {
  const seen: Buffer[] = [];
  const decoder = new TextDecoder();
  let opening = '';
  while (!opening) {
    const { done, value } = await source.next();
    if (done) break;
    seen.push(value);
    opening = decoder.decode(value, { stream: true }).trimStart();
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      yield* seen;
      yield* source;
      // Some servers leave out the blank line that ends their last event.
      yield Buffer.from('\n\n');
    } finally {
      await source.return(undefined);
    }
  }
  return { opening, chunks: chunks() };
}

async function* eventsIn(body: AsyncIterable<Buffer>): AsyncGenerator<unknown> {
  // The decoder only iterates over `body`. A real Response would add a web stream's cost to every chunk.
  for await (const { event, data } of Stream.rawEvents({ body } as unknown as Response)) {
    if (data.startsWith('[DONE]')) return;
    const value = parsed(data);
    const refused = refusalIn(value) ?? (event === 'error' && refusalIn({ error: value ?? (data || event) }));
    if (refused) throw refused;
    if (event === 'ping' || data.trim() === '') continue;
    if (value === undefined) throw new BrokenReply('an event is not JSON');
    yield value;
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
