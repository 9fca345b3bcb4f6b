import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
  type UsageMetadata,
} from '@langchain/core/messages';
import type { ChatGeneration } from '@langchain/core/outputs';
import { ensureConfig, getCallbackManagerForConfig } from '@langchain/core/runnables';
import type { ModelEndpoint } from '../config/models.ts';
import type { AssistantMessage, Message } from '../store/shapes/message.ts';
import { objectArguments } from './messages.ts';
import type { ModelReply, ModelRequest, TokenUsage } from './model.ts';

/** Tells LangChain's callbacks of the call as a chat model would, which puts it in the trace of the node that made it. */
export async function reportCall(
  { provider, name }: ModelEndpoint,
  { messages, tools, sampling }: ModelRequest,
  call: () => Promise<ModelReply>,
): Promise<ModelReply> {
  const callbacks = await getCallbackManagerForConfig(ensureConfig());
  if (!callbacks) return call();
  callbacks.addMetadata({ ls_provider: provider, ls_model_name: name, ls_model_type: 'chat' }, false);
  const [run] = await callbacks.handleChatModelStart(
    { lc: 1, type: 'not_implemented', id: ['burnish', name] },
    [messages.map(toLangChain)],
    undefined,
    undefined,
    {
      invocation_params: {
        model: name,
        ...sampling,
        tools: tools.map((tool) => ({ type: 'function', function: tool })),
      },
    },
  );
  try {
    const reply = await call();
    const generation: ChatGeneration = { text: reply.message.content, message: aiMessage(reply.message, reply.usage) };
    await run?.handleLLMEnd({ generations: [[generation]] });
    return reply;
  } catch (error) {
    await run?.handleLLMError(error);
    throw error;
  }
}

function toLangChain(message: Message): BaseMessage {
  switch (message.role) {
    case 'system':
      return new SystemMessage(message.content);
    case 'user':
      return new HumanMessage(message.content);
    case 'tool':
      return new ToolMessage({ tool_call_id: message.callId, content: message.content });
    case 'assistant':
      return aiMessage(message);
  }
}

function aiMessage({ content, toolCalls }: AssistantMessage, usage?: TokenUsage): AIMessage {
  return new AIMessage({
    content,
    tool_calls: toolCalls.map((call) => ({ id: call.id, name: call.name, args: { ...objectArguments(call) } })),
    usage_metadata: usage && usageMetadata(usage),
  });
}

function usageMetadata({ inputTokens, cachedTokens, cacheWriteTokens, outputTokens }: TokenUsage): UsageMetadata {
  return {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    input_token_details: { cache_read: cachedTokens, cache_creation: cacheWriteTokens },
  };
}
