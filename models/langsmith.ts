import type { UsageMetadata } from '@langchain/core/messages';
import type { ChatGeneration } from '@langchain/core/outputs';
import { ensureConfig, getCallbackManagerForConfig } from '@langchain/core/runnables';
import type { ModelEndpoint } from '../config/models.ts';
import { aiMessage, asFunctions, toLangChain } from './langchain.ts';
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
    { invocation_params: { model: name, ...sampling, tools: asFunctions(tools) } },
  );
  try {
    const reply = await call();
    const message = Object.assign(aiMessage(reply.message), { usage_metadata: usageMetadata(reply.usage) });
    const generation: ChatGeneration = { text: reply.message.content, message };
    await run?.handleLLMEnd({ generations: [[generation]] });
    return reply;
  } catch (error) {
    await run?.handleLLMError(error);
    throw error;
  }
}

function usageMetadata({ inputTokens, cachedTokens, cacheWriteTokens, outputTokens }: TokenUsage): UsageMetadata {
  return {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    input_token_details: { cache_read: cachedTokens, cache_creation: cacheWriteTokens },
  };
}
