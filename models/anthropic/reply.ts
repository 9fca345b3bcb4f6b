import type { RedactedThinkingBlockParam, ThinkingBlockParam } from '@anthropic-ai/sdk/resources/messages/messages';
import { z } from 'zod';
import { BrokenReply, NO_MESSAGE, UnfinishedReply } from '../http/errors.ts';
import type { ModelRequest } from '../model.ts';
import type { RawReply } from '../protocol.ts';

/** The reply's blocks in order: its thinking in full, and only the places of its text and its calls. */
export type Echo = (ThinkingBlockParam | RedactedThinkingBlockParam | 'text' | 'tool_use')[];

const CUT_OFF = ['max_tokens', 'model_context_window_exceeded'];

const text = z.preprocess((value) => value ?? '', z.string());
const tokens = z.number().nonnegative().optional().catch(undefined);
const Growing = z.object({ text, thinking: text, signature: text, partial_json: text });
const Block = Growing.extend({ type: z.string(), id: text, name: text, data: text, input: z.unknown().optional() });
type Block = z.infer<typeof Block>;

const Usage = z.object({
  input_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
  output_tokens: tokens,
});
type Usage = z.infer<typeof Usage>;

const Body = z.object({ content: z.array(Block), stop_reason: text, usage: Usage.nullish() });
const Event = z.object({
  type: text,
  index: z.number().default(0),
  message: z.object({ usage: Usage.nullish() }).nullish(),
  content_block: Block.nullish(),
  delta: Growing.extend({ stop_reason: text }).nullish(),
  usage: Usage.nullish(),
});

export function readBody(body: unknown): RawReply {
  const message = Body.safeParse(body).data;
  if (!message) throw new Error(NO_MESSAGE);
  return replyOf(message.content, message.stop_reason, [message.usage]);
}

export async function readEvents(events: AsyncIterable<unknown>, onText: ModelRequest['onText']): Promise<RawReply> {
  const blocks: Block[] = [];
  const open = new Map<number, Block>();
  const usages: (Usage | null | undefined)[] = [];
  let stop = '';
  for await (const value of events) {
    const event = Event.safeParse(value).data;
    if (!event) throw new BrokenReply('an event is not part of a message');
    const { type, index, content_block: started, delta } = event;
    if (type === 'message_stop') break;
    if (type === 'message_start' || type === 'message_delta') usages.push(event.usage ?? event.message?.usage);
    if (started) {
      blocks.push(started);
      open.set(index, started);
    }
    if (delta && type === 'content_block_delta') grow(open.get(index), delta);
    const said = started?.text || delta?.text;
    if (said) onText?.(said);
    stop = delta?.stop_reason || stop;
  }
  if (!stop) throw new UnfinishedReply();
  return replyOf(blocks, stop, usages);
}

function grow(block: Block | undefined, delta: z.infer<typeof Growing>): void {
  if (!block) throw new BrokenReply('a block has no start');
  block.text += delta.text;
  block.thinking += delta.thinking;
  block.signature += delta.signature;
  block.partial_json += delta.partial_json;
}

function replyOf(blocks: Block[], stop: string, usages: (Usage | null | undefined)[]): RawReply {
  const calls = blocks
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input, partial_json: written }) => ({
      id,
      name,
      arguments: written || (typeof input === 'string' ? input : JSON.stringify(input ?? {})),
    }));
  // A refusal stops the model wherever it is, in the middle of a call too.
  const cutOff = CUT_OFF.includes(stop) || (stop === 'refusal' && calls.length > 0);
  const layout = blocks.flatMap((block) => slotFor(block, cutOff));
  // Counts are running totals, and a later event may leave one out or give it as 0.
  const count = (name: keyof Usage) => usages.findLast((usage) => usage?.[name])?.[name] ?? 0;
  const cachedTokens = count('cache_read_input_tokens');
  const cacheWriteTokens = count('cache_creation_input_tokens');
  return {
    text: blocks.map((block) => block.text).join(''),
    calls,
    cutOff,
    usage: {
      inputTokens: count('input_tokens') + cachedTokens + cacheWriteTokens,
      cachedTokens,
      cacheWriteTokens,
      outputTokens: count('output_tokens'),
    },
    echo: layout.some((slot) => typeof slot !== 'string') ? layout : undefined,
  };
}

function slotFor({ type, thinking, signature, data }: Block, cutOff: boolean): Echo {
  if (type === 'text' || type === 'tool_use') return [type];
  if (type === 'redacted_thinking') return [{ type, data }];
  // Thinking that was cut off before its signature would be refused.
  return type === 'thinking' && (signature || !cutOff) ? [{ type, thinking, signature }] : [];
}
