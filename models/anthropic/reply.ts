import type { RedactedThinkingBlockParam, ThinkingBlockParam } from '@anthropic-ai/sdk/resources/messages/messages';
import { z } from 'zod';
import { BrokenReply, Declined, UnfinishedReply } from '../errors.ts';
import { Amount, type Listener, type RawReply } from '../protocol.ts';

/** The reply's blocks in order: its thinking in full, and only the places of its text and its calls. */
export type Echo = (ThinkingBlockParam | RedactedThinkingBlockParam | 'text' | 'tool_use')[];

const CUT_OFF = ['max_tokens', 'model_context_window_exceeded'];

const text = z.preprocess((value) => value ?? '', z.string());
const Growing = z.object({ text, thinking: text, signature: text, partial_json: text });
const Block = Growing.extend({ type: z.string(), id: text, name: text, data: text, input: z.unknown().optional() });
type Block = z.infer<typeof Block>;

const Usage = z.object({
  input_tokens: Amount,
  cache_read_input_tokens: Amount,
  cache_creation_input_tokens: Amount,
  output_tokens: Amount,
});
type Usage = z.infer<typeof Usage>;

const Ending = z.object({
  stop_reason: text,
  stop_details: z.object({ category: text, explanation: text }).nullish().catch(undefined),
});
type Ending = z.infer<typeof Ending>;

/** An event of a stream, or a whole message. */
const Event = Ending.extend({
  type: text,
  index: z.number().default(0),
  content: z.array(Block).nullish(),
  message: z.object({ usage: Usage.nullish() }).nullish(),
  content_block: Block.nullish(),
  delta: Growing.extend(Ending.shape).nullish(),
  usage: Usage.nullish(),
});

export async function read(events: AsyncIterable<unknown>, { onText, onLast }: Listener): Promise<RawReply> {
  const blocks: Block[] = [];
  const open = new Map<number, Block>();
  const usages: (Usage | null | undefined)[] = [];
  let ending: Ending | undefined;
  for await (const value of events) {
    const event = Event.safeParse(value).data;
    if (!event) throw new BrokenReply('an event is not part of a message');
    const { type, index, content, content_block: started, delta } = event;
    usages.push(event.usage ?? event.message?.usage);
    for (const block of content ?? (started ? [started] : [])) {
      blocks.push(block);
      open.set(index, block);
      if (block.text) onText(block.text);
    }
    if (delta && type === 'content_block_delta') grow(open.get(index), delta);
    if (delta?.text) onText(delta.text);
    if (content) ending = event;
    if (delta?.stop_reason) ending = delta;
    if (type === 'message_stop') onLast();
  }
  if (!ending) throw new UnfinishedReply();
  return replyOf(blocks, ending, usages);
}

function grow(block: Block | undefined, delta: z.infer<typeof Growing>): void {
  if (!block) throw new BrokenReply('a block has no start');
  block.text += delta.text;
  block.thinking += delta.thinking;
  block.signature += delta.signature;
  block.partial_json += delta.partial_json;
}

function replyOf(blocks: Block[], ending: Ending, usages: (Usage | null | undefined)[]): RawReply {
  const { stop_reason: stop, stop_details: details } = ending;
  const said = blocks.map((block) => block.text).join('');
  if (stop === 'refusal') throw new Declined(details?.explanation || details?.category || said || stop);
  if (stop === 'schema_enforcement_failed') throw new BrokenReply(`it stopped with "${stop}"`);

  const calls = blocks
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input, partial_json: written }) => ({
      id,
      name,
      arguments: written || (typeof input === 'string' ? input : JSON.stringify(input ?? {})),
    }));
  const cutOff = CUT_OFF.includes(stop);
  const layout = blocks.flatMap((block) => slotFor(block, cutOff));
  // Counts are running totals, and a later event may leave one out or give it as 0.
  const count = (name: keyof Usage) => usages.findLast((usage) => usage?.[name])?.[name] ?? 0;
  const cachedTokens = count('cache_read_input_tokens');
  const cacheWriteTokens = count('cache_creation_input_tokens');
  return {
    text: said,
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
