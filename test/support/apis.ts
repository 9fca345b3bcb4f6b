// What each provider's API takes and gives, after its SDK's types and its documentation. A field that is not here is refused.
import { createHash } from 'node:crypto';
import { z } from 'zod';

export const USAGE = { input: 1000, cached: 400, output: 50 };

const closed = z.strictObject;
const written = (args) => (typeof args === 'string' ? args : JSON.stringify(args));
const digest = (value) => createHash('sha256').update(JSON.stringify(value)).digest('base64');
const bearer = (headers) => headers.authorization?.replace('Bearer ', '');
const unanswered = (asked, answered) => asked.join() !== answered.join() && 'A tool call has no result';
const faultOf = (schema, body) => schema.safeParse(body).error?.message;

function textOf(content) {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

const CHAT = {
  key: bearer,
  texts: ({ messages }) => messages.map((message) => textOf(message.content)),
  fault({ model, messages, reasoning_effort: effort }) {
    if (/^gpt-6/.test(model) && effort !== 'none') {
      return `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`;
    }
    const isUserAfterTool = messages.some(({ role }, at) => role === 'user' && messages[at - 1]?.role === 'tool');
    if (/stral/.test(model) && isUserAfterTool) return "Unexpected role 'user' after role 'tool'";
    return unanswered(
      messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id),
      messages.flatMap((message) => message.tool_call_id ?? []),
    );
  },
  reply: ({ say = null, calls, cutOff, refuse, inputTokens = USAGE.input, cachedTokens = USAGE.cached }) => ({
    choices: [
      {
        finish_reason: cutOff ? 'length' : 'stop',
        message: {
          role: 'assistant',
          content: say,
          refusal: refuse,
          tool_calls: calls.map(({ id, name, args }) => ({
            id,
            type: 'function',
            function: { name, arguments: written(args) },
          })),
        },
      },
    ],
    usage: {
      prompt_tokens: inputTokens,
      completion_tokens: USAGE.output,
      prompt_tokens_details: { cached_tokens: cachedTokens },
    },
  }),
};

const callId = z.string().min(1).max(64);
const ResponsesRequest = closed({
  model: z.string(),
  stream: z.boolean().optional(),
  store: z.boolean().optional(),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  reasoning: closed({ effort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']) }).optional(),
  text: closed({}).optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  max_output_tokens: z.int().min(16).optional(),
  tools: z.array(
    closed({
      type: z.literal('function'),
      name: z.string(),
      description: z.string(),
      parameters: z.looseObject({}),
      strict: z.boolean().nullable(),
    }),
  ),
  input: z.array(
    z.discriminatedUnion('type', [
      closed({
        type: z.literal('message'),
        role: z.enum(['system', 'developer', 'user', 'assistant']),
        content: z.string(),
        phase: z.enum(['commentary', 'final_answer']).optional(),
      }),
      closed({ type: z.literal('function_call'), call_id: callId, name: z.string(), arguments: z.string() }),
      closed({ type: z.literal('function_call_output'), call_id: callId, output: z.string() }),
      closed({
        type: z.literal('reasoning'),
        id: z.string(),
        summary: z.array(closed({ type: z.literal('summary_text'), text: z.string() })),
        encrypted_content: z.string().optional(),
      }),
    ]),
  ),
});

const RESPONSES = {
  key: bearer,
  texts: ({ input }) => input.flatMap((item) => item.content ?? item.output ?? []),
  fault(body) {
    const ofType = (wanted) => body.input.filter(({ type }) => type === wanted);
    const lost = ofType('reasoning').find((item) => item.encrypted_content !== digest([body.model, item.id]));
    const reasons = (body.reasoning?.effort ?? 'none') !== 'none';
    return (
      faultOf(ResponsesRequest, body) ||
      (lost && `The encrypted content for item ${lost.id} could not be verified.`) ||
      (reasons && 'temperature' in body && "Unsupported parameter: 'temperature' is not supported with this model.") ||
      unanswered(...['function_call', 'function_call_output'].map((type) => ofType(type).map((item) => item.call_id)))
    );
  },
  reply({ say, calls, cutOff, refuse, inputTokens = USAGE.input }, { model, input, include, reasoning }) {
    const id = `rs_${input.length}`;
    const encrypted_content = include ? digest([model, id]) : null;
    const content = refuse ? { type: 'refusal', refusal: refuse } : { type: 'output_text', text: say, annotations: [] };
    const status = cutOff ? 'incomplete' : 'completed';
    return {
      id: 'resp_1',
      object: 'response',
      status,
      error: null,
      incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
      output: [
        reasoning && { type: 'reasoning', id, summary: [], encrypted_content },
        (say || refuse) && {
          type: 'message',
          id: 'msg_1',
          role: 'assistant',
          status,
          phase: 'commentary',
          content: [content],
        },
        ...calls.map(({ id, name, args }) => ({
          type: 'function_call',
          id: `fc_${id}`,
          call_id: id,
          name,
          arguments: written(args),
          status,
        })),
      ].filter(Boolean),
      usage: {
        input_tokens: inputTokens,
        input_tokens_details: { cached_tokens: USAGE.cached },
        output_tokens: USAGE.output,
      },
    };
  },
};

const cacheable = { cache_control: closed({ type: z.literal('ephemeral') }).optional() };
const useId = z.string().regex(/^[\w-]+$/);
const TextBlock = closed({ type: z.literal('text'), text: z.string().regex(/\S/), ...cacheable });
const MessagesRequest = closed({
  model: z.string(),
  max_tokens: z.int().positive(),
  stream: z.boolean().optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  thinking: z
    .union([
      closed({ type: z.enum(['adaptive', 'disabled']) }),
      closed({ type: z.literal('enabled'), budget_tokens: z.int().min(1024) }),
    ])
    .optional(),
  output_config: closed({ effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']) }).optional(),
  system: z.array(TextBlock).optional(),
  tools: z.array(
    closed({
      name: z.string(),
      description: z.string(),
      input_schema: z.looseObject({ type: z.literal('object') }),
      ...cacheable,
    }),
  ),
  messages: z.array(
    closed({
      role: z.enum(['user', 'assistant']),
      content: z
        .array(
          z.discriminatedUnion('type', [
            TextBlock,
            closed({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
            closed({
              type: z.literal('tool_use'),
              id: useId,
              name: z.string(),
              input: z.looseObject({}),
              ...cacheable,
            }),
            closed({ type: z.literal('tool_result'), tool_use_id: useId, content: z.string(), ...cacheable }),
          ]),
        )
        .min(1),
    }),
  ),
});

/** A thinking block is bound to the system prompt, the tools and the messages before it. Cache marks may move. */
const signatureAfter = ({ system, tools, messages }, count) =>
  digest(
    JSON.stringify([system, tools, messages.slice(0, count)], (key, value) =>
      key === 'cache_control' ? undefined : value,
    ),
  );

const ANTHROPIC = {
  key: (headers) => headers['x-api-key'] ?? bearer(headers),
  texts: ({ system, messages }) => [textOf(system), ...messages.map((message) => textOf(message.content))],
  fault(body) {
    const blocks = body.messages.flatMap(({ content }) => content);
    const unbound = body.messages.findIndex(({ content }, at) =>
      content.some(({ signature }) => signature && signature !== signatureAfter(body, at)),
    );
    return (
      faultOf(MessagesRequest, body) ||
      (unbound >= 0 &&
        `messages.${unbound}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`) ||
      (JSON.stringify(body).split('"cache_control":').length > 5 &&
        'A maximum of 4 blocks with cache_control may be provided.') ||
      (body.thinking?.budget_tokens >= body.max_tokens &&
        '`max_tokens` must be greater than `thinking.budget_tokens`.') ||
      unanswered(
        blocks.filter((block) => block.type === 'tool_use').map(({ id }) => id),
        blocks.flatMap((block) => block.tool_use_id ?? []),
      )
    );
  },
  reply: ({ say, calls, cutOff, refuse, inputTokens = USAGE.input }, body) => ({
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    stop_reason: (refuse && 'refusal') || (cutOff ? 'max_tokens' : 'tool_use'),
    stop_details: refuse ? { type: 'refusal', category: 'cyber', explanation: refuse } : null,
    content: [
      body.thinking && !refuse && { type: 'thinking', thinking: '', signature: signatureAfter(body, Infinity) },
      say && { type: 'text', text: say },
      ...calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
    ].filter(Boolean),
    usage: {
      input_tokens: inputTokens - USAGE.cached,
      cache_read_input_tokens: USAGE.cached,
      output_tokens: USAGE.output,
    },
  }),
};

export function apiAt(url) {
  if (url.includes('/v1/messages')) return ANTHROPIC;
  return url.includes('/responses') ? RESPONSES : CHAT;
}
