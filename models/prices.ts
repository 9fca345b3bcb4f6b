import type { ModelEndpoint } from '../config/models.ts';
import type { TokenUsage } from './model.ts';

/** What providers that report writes to their cache charge for them, against plain input. */
const CACHE_WRITE_RATE = 1.25;

/** The cost in US dollars, by the price in the settings or else the provider's list price; null when neither is known. */
export async function costOf(
  { provider, name, baseUrl, price }: ModelEndpoint,
  usage: TokenUsage,
): Promise<number | null> {
  if (price) {
    const input = Math.max(usage.inputTokens - usage.cachedTokens - usage.cacheWriteTokens, 0) * price.input;
    const written = usage.cacheWriteTokens * price.input * CACHE_WRITE_RATE;
    const cached = usage.cachedTokens * (price.cachedInput ?? price.input);
    return (input + written + cached + usage.outputTokens * price.output) / 1_000_000;
  }

  // The list ships with the package: looking a price up uses no network.
  const { calcPrice } = await import('@pydantic/genai-prices');
  const tokens = {
    input_tokens: Math.max(usage.inputTokens, usage.cachedTokens + usage.cacheWriteTokens),
    cache_read_tokens: usage.cachedTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
  };
  // `provider` is only the protocol: Gemini, DeepSeek and OpenRouter speak OpenAI's, at prices of their own.
  const listed =
    calcPrice(tokens, name, { providerApiUrl: baseUrl }) ?? calcPrice(tokens, name, { providerId: provider });
  return listed?.total_price ?? null;
}
