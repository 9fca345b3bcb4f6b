import type {
  ContentBlockParam,
  MessageCreateParamsBase,
  TextBlockParam,
  Tool,
  ToolUseBlockParam,
} from '@anthropic-ai/sdk/resources/messages/messages';
import type { ModelEndpoint } from '../../config/models.ts';
import type { AssistantMessage, Message } from '../../store/shapes/message.ts';
import { echoFor, objectArguments, portableId } from '../messages.ts';
import type { ModelRequest } from '../model.ts';
import { NO_KEY } from '../protocol.ts';
import type { Quirks } from '../quirks.ts';
import type { Echo } from './reply.ts';

/** Room for a large file. The API requires a limit, and counts it against the window. */
const OUTPUT_TOKENS = 32_000;
const OUTPUT_SHARE = 0.25;

interface Turn {
  role: 'user' | 'assistant';
  content: ContentBlockParam[];
}

export function credentials({ apiKey = NO_KEY }: ModelEndpoint): Record<string, string> {
  return { 'x-api-key': apiKey };
}

export function body(
  { messages, tools, sampling = {} }: ModelRequest,
  endpoint: ModelEndpoint,
  quirks: Quirks,
): MessageCreateParamsBase & { temperature?: number; top_p?: number } {
  const start = messages.findIndex((message) => message.role !== 'system');
  const system = messages.slice(0, Math.max(start, 0)).flatMap((message) => textBlocks(message.content));
  const turns = turnsOf(messages.slice(Math.max(start, 0)), endpoint, quirks);
  const wireTools = tools.map(
    ({ name, description, parameters }): Tool => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' },
    }),
  );

  markForCache(system.at(-1) ?? wireTools.at(-1));
  // A mark looks back only twenty blocks, so the end of the previous request is marked as well as this one's.
  for (const turn of turns.filter(({ role }) => role === 'user').slice(-2)) markForCache(turn.content.at(-1));

  const share = Math.ceil((endpoint.contextTokens ?? Infinity) * OUTPUT_SHARE);
  return {
    model: endpoint.name,
    ...(!quirks.noStream && { stream: true }),
    max_tokens: Math.min(sampling.maxOutputTokens ?? Math.min(OUTPUT_TOKENS, share), quirks.outputLimit ?? Infinity),
    temperature: sampling.temperature,
    top_p: sampling.topP,
    ...(sampling.reasoningEffort && { output_config: { effort: sampling.reasoningEffort } }),
    ...(wireTools.length > 0 && { tools: wireTools }),
    ...(system.length > 0 && { system }),
    messages: turns,
  };
}

function markForCache(block: object | undefined): void {
  if (block) Object.assign(block, { cache_control: { type: 'ephemeral' } });
}

/** The results of a reply's calls, and whatever is said after them, make one turn of the user. */
function turnsOf(messages: readonly Message[], endpoint: ModelEndpoint, quirks: Quirks): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = blocksOf(message, endpoint, quirks);
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) turns.push({ role, content });
  }
  return turns;
}

function blocksOf(message: Message, endpoint: ModelEndpoint, quirks: Quirks): ContentBlockParam[] {
  switch (message.role) {
    case 'assistant':
      return replyBlocks(message, quirks.noEcho ? undefined : (echoFor(message, endpoint) as Echo | undefined));
    case 'tool':
      return [{ type: 'tool_result', tool_use_id: wireId(message.callId), content: message.content }];
    default:
      return textBlocks(message.content);
  }
}

/** Thinking must come back unchanged, and in its place among the text and the calls. */
function replyBlocks({ content, toolCalls }: AssistantMessage, layout: Echo = []): ContentBlockParam[] {
  const waiting = {
    text: textBlocks(content),
    tool_use: toolCalls.map(
      (call): ToolUseBlockParam => ({
        type: 'tool_use',
        id: wireId(call.id),
        name: call.name,
        input: objectArguments(call) ?? {},
      }),
    ),
  };
  const placed = layout.flatMap((slot): ContentBlockParam[] =>
    typeof slot === 'string' ? waiting[slot].splice(0, 1) : [slot],
  );
  return [...placed, ...waiting.text, ...waiting.tool_use];
}

/** The API refuses a blank block. */
function textBlocks(text: string): TextBlockParam[] {
  return /\S/.test(text) ? [{ type: 'text', text }] : [];
}

function wireId(id: string): string {
  return /^[\w-]+$/.test(id) ? id : portableId(id);
}
