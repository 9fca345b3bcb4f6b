// Prices and windows, from the list that ships with @pydantic/genai-prices. Looking one up uses no network.
import type { ModelInfo, Provider } from '@pydantic/genai-prices';
import type { ModelEndpoint } from '../config/models.ts';
import { DEFAULT_WINDOW, type ModelReply, type TokenUsage } from './model.ts';
import { relativesOf } from './relatives.ts';

/** What providers that report writes to their cache charge for them, against plain input. */
const CACHE_WRITE_RATE = 1.25;
/** Families that only their makers run, so that no server gives them away. */
const MAKERS: [RegExp, string][] = [
  [/^claude-/, 'anthropic'],
  [/^(gpt-(?!oss)|o\d)/, 'openai'],
  [/^gemini-/, 'google'],
];
/** OpenAI lists a window with the longest reply in it, for which it holds this much back. */
const REPLY_IN_WINDOW = { window: 400_000, input: 272_000 };

interface Listing {
  provider: Provider;
  /** The model itself, if it is listed, and then its family, nearest first. */
  models: ModelInfo[];
  isListed: boolean;
}
const listings = new Map<string, Listing | undefined>();

/** The cost in US dollars: by the price in the settings, or the list's, or that of the nearest listed relative. */
export async function costOf(
  endpoint: ModelEndpoint,
  usage: TokenUsage,
): Promise<Omit<ModelReply, 'message' | 'usage'>> {
  const { price } = endpoint;
  if (price) {
    const input = Math.max(usage.inputTokens - usage.cachedTokens - usage.cacheWriteTokens, 0) * price.input;
    const written = usage.cacheWriteTokens * price.input * CACHE_WRITE_RATE;
    const cached = usage.cachedTokens * (price.cachedInput ?? price.input);
    return { costUsd: (input + written + cached + usage.outputTokens * price.output) / 1_000_000 };
  }

  const listing = await listingOf(endpoint);
  const [model] = listing?.models ?? [];
  if (!listing || !model) return { costUsd: null };
  const priced = await priceOf(listing.provider, model, {
    input_tokens: Math.max(usage.inputTokens, usage.cachedTokens + usage.cacheWriteTokens),
    cache_read_tokens: usage.cachedTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
  });
  return { costUsd: priced?.total_price ?? null, ...(!listing.isListed && { pricedAs: model.id }) };
}

/** The window that is set, or else the listed one, up to the length from which the provider charges more per token. */
export async function contextTokensOf(endpoint: ModelEndpoint): Promise<number> {
  if (endpoint.contextTokens) return endpoint.contextTokens;
  const listing = await listingOf(endpoint);
  const [model] = listing?.models ?? [];
  const listed = listing?.models.find(({ context_window: window }) => window)?.context_window;
  if (!listing || !model || !listed) return DEFAULT_WINDOW;
  const rate = (await priceOf(listing.provider, model, {}))?.model_price.input_mtok;
  const dearerFrom = typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : [];
  const window = listed === REPLY_IN_WINDOW.window ? REPLY_IN_WINDOW.input : listed;
  return Math.min(window, ...dearerFrom.filter((start) => start >= DEFAULT_WINDOW));
}

async function priceOf(provider: Provider, model: ModelInfo, tokens: Record<string, number>) {
  const { calcPrice } = await import('@pydantic/genai-prices');
  // An entry's own id does not always meet its rule for names.
  const only = { ...provider, models: [{ ...model, match: { equals: 'this' } }] };
  return calcPrice(tokens, 'this', { provider: only });
}

async function listingOf({ provider: protocol, name, baseUrl }: ModelEndpoint): Promise<Listing | undefined> {
  const key = `${protocol} ${baseUrl} ${name}`;
  if (listings.has(key)) return listings.get(key);

  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  // Gateways and clouds put the maker before the name.
  const bare = name.toLowerCase().replace(/^.*\/|^(\w+\.)*(anthropic|openai)\./, '');
  const maker = MAKERS.find(([family]) => family.test(bare))?.[1];
  // Gemini, DeepSeek and OpenRouter speak OpenAI's protocol, at prices of their own.
  const seller = findProvider({ providerApiUrl: baseUrl });
  const made = maker ? findProvider({ providerId: maker }) : undefined;
  const listed =
    (seller && calcPrice({}, name, { providerId: seller.id })) ??
    (maker && (calcPrice({}, name, { providerId: maker }) ?? calcPrice({}, bare, { providerId: maker })));

  const provider = listed ? listed.provider : (made ?? seller);
  const relatives = relativesOf(bare, (made ?? provider)?.models ?? []);
  const listing = provider && {
    provider,
    models: listed ? [listed.model, ...relatives] : relatives,
    isListed: !!listed,
  };
  listings.set(key, listing);
  return listing;
}
