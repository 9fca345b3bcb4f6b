import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { ModelEndpoint } from '../config/models.ts';
import type { Scrub } from '../config/secrets.ts';
import { explainFailure } from './failure.ts';
import { fromLangChain, toLangChain, usageOf } from './messages.ts';
import type { Model } from './model.ts';
import { costOf } from './prices.ts';

/** Node's fetch gives up on a silent server after five minutes, so a longer limit would not hold. */
const TIMEOUT_MS = 295_000;

export function createModel(endpoint: ModelEndpoint, scrub: Scrub): Model {
  let client: Promise<BaseChatModel> | undefined;

  return {
    endpoint,
    async reply({ messages, tools, signal }) {
      client ??= connect(endpoint);
      const chat = await client;
      const withTools = chat.bindTools?.(tools.map((tool) => ({ type: 'function', function: tool }))) ?? chat;
      const answer = await withTools.invoke(messages.map(toLangChain), { signal }).catch((error: unknown) => {
        signal.throwIfAborted();
        throw explainFailure(error, endpoint, scrub);
      });
      const message = fromLangChain(answer, messages);
      const usage = usageOf(answer, [...messages, ...tools], message);
      return { message, usage, costUsd: await costOf(endpoint, usage) };
    },
  };
}

async function connect({ provider, name, baseUrl, apiKey }: ModelEndpoint): Promise<BaseChatModel> {
  const common = {
    model: name,
    // Given no key, the clients would take the hosted provider's from the environment and send it to this server.
    apiKey: apiKey ?? 'none',
    // LangChain's own retries skip a plain 429 and cannot be aborted.
    maxRetries: 0,
    // When streaming, LangChain completes a cut-off tool call into one that looks valid.
    disableStreaming: true,
  };
  if (provider === 'anthropic') {
    const { ChatAnthropic } = await import('@langchain/anthropic');
    return new ChatAnthropic({
      ...common,
      anthropicApiUrl: baseUrl,
      clientOptions: { timeout: TIMEOUT_MS, authToken: null },
    });
  }
  const { fetchWithTrueStatus, OpenAiChat } = await import('./openai.ts');
  return new OpenAiChat({
    ...common,
    timeout: TIMEOUT_MS,
    configuration: { baseURL: baseUrl, fetch: fetchWithTrueStatus },
  });
}
