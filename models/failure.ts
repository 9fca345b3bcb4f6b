import type { ModelEndpoint } from '../config/models.ts';
import { messageOf, Problem } from '../config/problem.ts';
import type { Scrub } from '../config/secrets.ts';

interface Traits {
  /** How many more times the same request is worth sending. */
  retries: number;
  retryAfterMs?: number;
  timedOut?: boolean;
  /** Less text in the request may succeed. */
  tooLong?: boolean;
}

export class ProviderFailure extends Problem {
  readonly traits: Traits;

  constructor(message: string, traits: Traits = { retries: 0 }) {
    super('unavailable', message);
    this.traits = traits;
  }
}

/** The fields that the providers' SDKs put on their errors. */
interface SdkError {
  name?: string;
  status?: number;
  code?: string;
  type?: string;
  headers?: Headers;
  cause?: unknown;
}

const SPENT = /insufficient.quota|credit.balance|spend.limit|monthly/i;
/** Brief throttling is described in these words too, but then the server says when to come back. */
const MAYBE_SPENT = /quota|usage.limit|allowance|billing/i;
const COME_BACK = /(try again|retry) in [\d.]+ ?(ms|s)/i;
const OVERFLOW = /context.length|context window|context size|prompt is too long|input token count/i;
const LONG_INPUT = /input.{0,30}too (large|long)|maximum input length|less than \d+ tokens|tokens per request/i;

const APIS = {
  chat: { title: 'a chat API', ability: 'can call tools' },
  embeddings: { title: 'an embeddings API', ability: 'is an embedding model, and takes any "dimensions" that are set' },
};

/** Turns whatever a provider's client threw into what went wrong and what to do about it. */
export function explainFailure(
  error: unknown,
  endpoint: ModelEndpoint,
  scrub: Scrub,
  api: keyof typeof APIS = 'chat',
): ProviderFailure {
  const { name, status, code, type, headers }: SdkError = error instanceof Error ? error : {};
  const said = scrub(messageOf(error))
    .replace(/\s*Troubleshooting URL:.*/s, '')
    .slice(0, 300);
  const server = `The model server at ${endpoint.baseUrl.replace(/\/\/[^/]*@/, '//')}`;
  const retryAfterMs = retryAfterOf(headers);
  const wording = `${code} ${type} ${messageOf(error)}`;
  const isThrottled = retryAfterMs !== undefined || COME_BACK.test(wording);
  const isSpent = status === 402 || SPENT.test(wording) || (MAYBE_SPENT.test(wording) && !isThrottled);
  const isTooLong = status === 413 || OVERFLOW.test(wording) || LONG_INPUT.test(wording);

  if (api === 'embeddings' && status !== 429 && isTooLong) {
    return new ProviderFailure(`${server} finds the text too long (${said}). Give ${endpoint.name} a larger window.`, {
      retries: 0,
      tooLong: true,
    });
  }
  if (status !== 429 && OVERFLOW.test(wording)) {
    return new ProviderFailure(
      `The conversation no longer fits the window of ${endpoint.name} (${said}). Use a larger window, or split the request.`,
      { retries: 0, tooLong: true },
    );
  }
  if (status === 401 || status === 403) {
    const remedy = endpoint.apiKeyEnv ? `Check ${endpoint.apiKeyEnv}` : 'Give the model an apiKeyEnv in burnish.json';
    return new ProviderFailure(`${server} refused the key (${said}). ${remedy}.`);
  }
  if (status === 404) {
    const hint = endpoint.provider === 'openai' ? ', and that the URL ends in /v1' : '';
    return new ProviderFailure(`${server} does not know ${endpoint.name} (${said}). Check the model's name${hint}.`);
  }
  if (status && status < 500 && isSpent) {
    return new ProviderFailure(
      `${server} says that the account's quota is spent (${said}). Add credit, or use another model.`,
    );
  }
  if (status && (status >= 500 || [408, 409, 429].includes(status))) {
    return new ProviderFailure(`${server} is busy or failing (${said}). Try again later.`, {
      retries: 4,
      retryAfterMs,
    });
  }
  if (status) {
    return new ProviderFailure(
      `${server} rejected the request (${said}). Check that ${endpoint.name} ${APIS[api].ability}.`,
    );
  }
  if (name === 'TimeoutError' || /timed out/i.test(said)) {
    return new ProviderFailure(`${server} did not answer in time. Check its load, or use a faster model.`, {
      retries: 1,
      timedOut: true,
    });
  }
  if (/^connection |terminated|fetch failed/i.test(said)) {
    return new ProviderFailure(
      `${server} cannot be reached (${scrub(rootCause(error))}). Start it, or correct its URL.`,
      {
        retries: 3,
      },
    );
  }
  // The clients trip over an answer of the wrong shape, and their own error says nothing about it.
  const fault = /^Cannot read properties|is not (a function|iterable)/.test(said) ? 'it sent no message' : said;
  return new ProviderFailure(`${server} did not answer as ${APIS[api].title} does (${fault}). Check its URL.`, {
    retries: 1,
  });
}

function retryAfterOf(headers: Headers | undefined): number | undefined {
  const milliseconds = headers?.get?.('retry-after-ms');
  if (milliseconds && Number(milliseconds) >= 0) return Number(milliseconds);
  const value = headers?.get?.('retry-after');
  if (!value) return undefined;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

function rootCause(error: unknown): string {
  const { cause, code }: SdkError = error instanceof Error ? error : {};
  return cause ? rootCause(cause) : messageOf(error) || String(code);
}
