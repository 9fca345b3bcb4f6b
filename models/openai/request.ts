import type { ModelEndpoint } from '../../config/models.ts';
import type { AssistantMessage, Message } from '../../store/shapes/message.ts';
import { echoFor, objectArguments, portableId } from '../messages.ts';
import type { ModelRequest } from '../model.ts';
import { NO_KEY } from '../protocol.ts';
import type { Quirks } from '../quirks.ts';
import type { Echo } from './reply.ts';

const OPENAI_HOST = /^https:\/\/([\w-]+\.)?api\.openai\.com(\/|$)/;
/** What Gemini takes in place of a signature, for a call that it did not make. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };
const NO_REASONING = '(none)';

export function credentials({ baseUrl, apiKey = NO_KEY }: ModelEndpoint, env = process.env): Record<string, string> {
  const { OPENAI_ORG_ID: organization, OPENAI_PROJECT_ID: project }: NodeJS.ProcessEnv = OPENAI_HOST.test(baseUrl)
    ? env
    : {};
  return {
    authorization: `Bearer ${apiKey}`,
    ...(organization && { 'openai-organization': organization.trim() }),
    ...(project && { 'openai-project': project.trim() }),
  };
}

export function body(
  { messages, tools, sampling = {} }: ModelRequest,
  endpoint: ModelEndpoint,
  quirks: Quirks,
): object {
  // OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
  const takesNewName = quirks.wantsMaxCompletionTokens || OPENAI_HOST.test(endpoint.baseUrl);
  return {
    model: endpoint.name,
    ...(!quirks.noStream && { stream: true }),
    ...(!quirks.noStream && !quirks.noStreamOptions && { stream_options: { include_usage: true } }),
    temperature: sampling.temperature,
    top_p: sampling.topP,
    reasoning_effort: sampling.reasoningEffort,
    [takesNewName ? 'max_completion_tokens' : 'max_tokens']:
      sampling.maxOutputTokens && Math.min(sampling.maxOutputTokens, quirks.outputLimit ?? Infinity),
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    messages: messages.map((message) => wireMessage(message, endpoint, quirks)),
  };
}

function wireMessage(message: Message, endpoint: ModelEndpoint, quirks: Quirks): object {
  switch (message.role) {
    case 'assistant':
      return wireReply(message, endpoint, quirks);
    case 'tool':
      return { role: 'tool', tool_call_id: wireId(message.callId, quirks), content: message.content };
    default:
      return { role: message.role, content: message.content };
  }
}

function wireReply(message: AssistantMessage, endpoint: ModelEndpoint, quirks: Quirks): object {
  const echo = quirks.noEcho ? undefined : (echoFor(message, endpoint) as Echo | undefined);
  const calls = message.toolCalls.map((call, position) => ({
    id: wireId(call.id, quirks),
    type: 'function',
    function: { name: call.name, arguments: objectArguments(call) ? call.arguments : '{}' },
    // Gemini signs only the first call of a reply.
    extra_content: echo?.calls?.[position] ?? (quirks.wantsSignatures && position === 0 ? UNSIGNED : undefined),
  }));
  return {
    role: 'assistant',
    content: message.content,
    ...(quirks.wantsReasoning && { reasoning_content: NO_REASONING }),
    ...echo?.fields,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function wireId(id: string, quirks: Quirks): string {
  return quirks.wantsPortableIds ? portableId(id) : id;
}
