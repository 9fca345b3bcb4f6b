import { randomBytes } from 'node:crypto';
import {
  AIMessage,
  type AIMessageChunk,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from '@langchain/core/messages';
import type { AssistantMessage, Message, ToolCall } from '../store/shapes/message.ts';
import type { TokenUsage } from './model.ts';

export function toLangChain(message: Message): BaseMessage {
  switch (message.role) {
    case 'system':
      return new SystemMessage(message.content);
    case 'user':
      return new HumanMessage(message.content);
    case 'tool':
      return new ToolMessage({ tool_call_id: message.callId, content: message.content });
    case 'assistant':
      return new AIMessage({
        content: message.content,
        tool_calls: message.toolCalls.map((call) => ({ id: call.id, name: call.name, args: argumentsOf(call) })),
      });
  }
}

export function fromLangChain(answer: AIMessageChunk, history: readonly Message[]): AssistantMessage {
  const taken = new Set(history.flatMap((message) => (message.role === 'tool' ? [message.callId] : [])));
  const toolCalls = callsOf(answer).map((call) => {
    // Some servers send no id, or the same one each time. Nine alphanumerics suit every provider.
    const id = call.id && !taken.has(call.id) ? call.id : randomBytes(5).toString('hex').slice(1);
    taken.add(id);
    return {
      id,
      // Providers refuse a history that holds a call with no name.
      name: call.name || 'unnamed',
      arguments: typeof call.args === 'string' ? call.args : JSON.stringify(call.args ?? {}),
    };
  });

  const { finish_reason: openAi, stop_reason: anthropic } = answer.response_metadata;
  const cutOff = openAi === 'length' || anthropic === 'max_tokens' || anthropic === 'model_context_window_exceeded';
  const text = answer.text.trim();
  // Providers refuse a history that holds an empty assistant message.
  const content = text === '' && toolCalls.length === 0 ? '(no reply)' : text;
  return { role: 'assistant', content, toolCalls, ...(cutOff && { cutOff }) };
}

/** A server that reports no usage is estimated by size, so that the token budget still ends a run. */
export function usageOf(answer: AIMessageChunk, request: unknown, reply: AssistantMessage): TokenUsage {
  const estimate = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);
  const usage = answer.usage_metadata;
  return {
    inputTokens: usage?.input_tokens ?? estimate(request),
    cachedTokens: usage?.input_token_details?.cache_read ?? 0,
    cacheWriteTokens: usage?.input_token_details?.cache_creation ?? 0,
    outputTokens: usage?.output_tokens ?? estimate(reply),
  };
}

type RawCall = { id?: string; function?: { name?: string; arguments?: unknown } };

function callsOf(answer: AIMessageChunk): { id?: string; name?: string; args?: unknown }[] {
  const raw = answer.additional_kwargs.rawCalls as RawCall[] | undefined;
  if (!raw) return answer.tool_calls ?? [];
  return raw.map((call) => ({ id: call.id, name: call.function?.name, args: call.function?.arguments }));
}

/** Broken arguments go back as an empty object, because some servers refuse a history that holds them. */
function argumentsOf(call: ToolCall): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(call.arguments);
    return value && typeof value === 'object' && !Array.isArray(value) ? { ...value } : {};
  } catch {
    return {};
  }
}
