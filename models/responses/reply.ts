import type { OpenAIClient } from '@langchain/openai';
import { z } from 'zod';
import { BrokenReply, Declined, serverError, UnfinishedReply } from '../errors.ts';
import { Amount, type Listener, type RawReply } from '../protocol.ts';

export interface Echo {
  /** The reply's items in order: its reasoning in full, and only the places of its text and its calls. */
  layout: (OpenAIClient.Responses.ResponseReasoningItem | 'message' | 'function_call')[];
  /** Whether the text was a remark or the answer. A model that is not told again tends to stop early. */
  phase?: string;
}

const text = z.string().nullish();

const Item = z.looseObject({
  type: z.string(),
  status: text,
  content: z.array(z.looseObject({ text, refusal: text })).nullish(),
  phase: text,
  call_id: text,
  name: text,
  arguments: text,
  encrypted_content: text,
});
type Item = z.infer<typeof Item>;

const Reply = z.object({
  status: text,
  output: z.array(Item).nullish(),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: text }).nullish(),
  usage: z
    .object({
      input_tokens: Amount,
      output_tokens: Amount,
      input_tokens_details: z.object({ cached_tokens: Amount, cache_write_tokens: Amount }).nullish(),
    })
    .nullish(),
});
type Reply = z.infer<typeof Reply>;

/** An event of a stream, or a whole response. */
const Event = Reply.extend({
  type: text,
  delta: z.unknown().optional(),
  item: Item.nullish(),
  response: Reply.nullish(),
});
const LAST_EVENT = /^response\.(completed|incomplete|failed)$/;

export async function read(events: AsyncIterable<unknown>, { onText, onLast }: Listener): Promise<RawReply> {
  const done: Item[] = [];
  let reply: Reply | undefined;
  let hasShown = false;
  for await (const value of events) {
    const event = Event.safeParse(value).data;
    if (!event) throw new BrokenReply('an event is not part of a response');
    const { type, delta, item, response } = event;
    if (type === 'response.output_text.delta' && typeof delta === 'string') {
      onText(delta);
      hasShown = true;
    }
    if (type === 'response.output_item.done' && item) done.push(item);
    if (event.output) reply = event;
    const [, status] = LAST_EVENT.exec(type ?? '') ?? [];
    if (!status) continue;
    reply = { ...response, status: response?.status ?? status };
    onLast();
  }
  if (!reply) throw new UnfinishedReply();
  // Some servers do not repeat the items at the end.
  const raw = replyOf(reply, reply.output?.length ? reply.output : done);
  if (!hasShown && raw.text) onText(raw.text);
  return raw;
}

function replyOf({ status, error, incomplete_details: incomplete, usage }: Reply, items: Item[]): RawReply {
  if (error) throw serverError(undefined, { error });
  const messages = items.filter(({ type }) => type === 'message');
  const refusal = messages.flatMap(({ content }) => content?.flatMap((part) => part.refusal ?? []) ?? []).join(' ');
  if (refusal || incomplete?.reason === 'content_filter') throw new Declined(refusal || 'content_filter');
  if (status && status !== 'completed' && status !== 'incomplete') throw new BrokenReply(`it ended as "${status}"`);

  const calls = items.filter(({ type }) => type === 'function_call');
  const cutOff = status === 'incomplete' || calls.some((call) => (call.status ?? 'completed') !== 'completed');
  return {
    text: messages.map(({ content }) => content?.map((part) => part.text).join('')).join('\n\n'),
    calls: calls.map((call) => ({ id: call.call_id, name: call.name, arguments: call.arguments ?? '' })),
    cutOff,
    usage: {
      inputTokens: usage?.input_tokens,
      cachedTokens: usage?.input_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens,
      outputTokens: usage?.output_tokens,
    },
    echo: echoOf(items, messages.at(-1)?.phase ?? undefined),
  };
}

function echoOf(items: Item[], phase: string | undefined) {
  const layout = items.flatMap(({ status: _, ...item }): (object | string)[] => {
    if (item.type === 'message' || item.type === 'function_call') return [item.type];
    // With only an id, the provider would look for reasoning that it was told not to keep.
    return item.type === 'reasoning' && (item.encrypted_content || item.content?.length) ? [item] : [];
  });
  // Reasoning is refused unless what it led to follows it.
  const whole = layout.slice(0, layout.findLastIndex((slot) => typeof slot === 'string') + 1);
  return phase || whole.some((slot) => typeof slot !== 'string') ? { layout: whole, phase } : undefined;
}
