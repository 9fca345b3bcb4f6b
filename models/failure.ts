import type { IncomingHttpHeaders } from 'node:http';
import type { ModelEndpoint } from '../config/models.ts';
import { messageOf, Problem } from '../config/problem.ts';
import type { Scrub } from '../config/secrets/scrub.ts';
import { BrokenReply } from './http/errors.ts';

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

/** The fields of a `Refusal`, and of the network's errors. */
interface Fault {
  name?: string;
  status?: number;
  code?: string;
  headers?: IncomingHttpHeaders;
}

const SPENT = /insufficient.quota|credit.balance|spend.limit|monthly/i;
/** Brief throttling is described in these words too, but then the server says when to come back. */
const MAYBE_SPENT = /quota|usage.limit|allowance|billing/i;
const COME_BACK = /(?:try again|retry) in ([\d.]+) ?(ms|s)/i;
const OVERFLOW = /context.(length|window|size|limit)|prompt is too long|input token count/i;
const LONG_INPUT = /input.{0,30}too (large|long)|maximum input length|less than \d+ tokens|tokens per request/i;
const SAMPLING = /temperature|top_p|effort|max_(completion_)?tokens/;
/** The connection was made, and then lost. */
const DROPPED = /^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET|ERR_STREAM_PREMATURE_CLOSE|HPE_INVALID_CHUNK_SIZE)$/;
const BUSY_RETRIES = 4;

const APIS = {
  chat: { title: 'a chat API', ability: 'can call tools' },
  embeddings: { title: 'an embeddings API', ability: 'is an embedding model, and takes any "dimensions" that are set' },
};

/** Turns whatever a request to a provider threw into what went wrong and what to do about it. */
export function explainFailure(
  error: unknown,
  endpoint: ModelEndpoint,
  scrub: Scrub,
  api: keyof typeof APIS = 'chat',
): ProviderFailure {
  const { status, code, headers }: Fault = error instanceof Error ? error : {};
  const said = scrub(messageOf(error)).slice(0, 300);
  const server = `The model server at ${endpoint.baseUrl.replace(/\/\/[^/]*@/, '//')}`;
  const wording = `${code} ${messageOf(error)}`;
  const retryAfterMs = retryAfterOf(headers) ?? waitNamedIn(wording);
  const isThrottled = retryAfterMs !== undefined;
  const isSpent = status === 402 || SPENT.test(wording) || (MAYBE_SPENT.test(wording) && !isThrottled);
  const isTooLong = status === 413 || OVERFLOW.test(wording) || LONG_INPUT.test(wording);

  if (api === 'embeddings' && status !== 429 && isTooLong) {
    return new ProviderFailure(`${server} finds the text too long (${said}). Give ${endpoint.name} a larger window.`, {
      retries: 0,
      tooLong: true,
    });
  }
  if (status !== 429 && (status === 413 || OVERFLOW.test(wording))) {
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
      retries: BUSY_RETRIES,
      retryAfterMs,
    });
  }
  if (!status) return explainNoAnswer(error, { server, scrub, title: APIS[api].title });

  let remedy = `Check that ${endpoint.name} ${APIS[api].ability}`;
  if (SAMPLING.test(wording)) remedy = `Check the sampling in the profile of ${endpoint.name}`;
  if (status < 400) remedy = 'Correct its URL';
  return new ProviderFailure(`${server} rejected the request (${said}). ${remedy}.`);
}

function explainNoAnswer(
  error: unknown,
  { server, scrub, title }: { server: string; scrub: Scrub; title: string },
): ProviderFailure {
  const root = rootCause(error);
  const { name, code }: Fault = root instanceof Error ? root : {};
  const said = scrub(messageOf(root) || String(code)).slice(0, 300);
  if (name === 'TimeoutError') {
    return new ProviderFailure(`${server} did not answer in time. Check its load, or use a faster model.`, {
      retries: 1,
      timedOut: true,
    });
  }
  if (root instanceof BrokenReply || DROPPED.test(code ?? '')) {
    return new ProviderFailure(`${server} broke off its answer (${said}). Check its log, and try again.`, {
      retries: BUSY_RETRIES,
    });
  }
  if (code === 'ERR_INVALID_CHAR') {
    return new ProviderFailure(`${server} cannot be sent its key, which holds a stray character. Copy the key again.`);
  }
  if (code || root !== error) {
    const message = `${server} cannot be reached (${said}). Start it, or correct its URL.${proxyHint()}`;
    return new ProviderFailure(message, { retries: 3 });
  }
  return new ProviderFailure(`${server} did not answer as ${title} does (${said}). Check its URL.`, { retries: 1 });
}

function proxyHint({ HTTPS_PROXY, https_proxy, NODE_USE_ENV_PROXY } = process.env): string {
  const isPassedOver = (HTTPS_PROXY || https_proxy) && !NODE_USE_ENV_PROXY;
  return isPassedOver ? ' If it is behind the proxy in HTTPS_PROXY, use Node 24 and set NODE_USE_ENV_PROXY=1.' : '';
}

function retryAfterOf(headers: IncomingHttpHeaders = {}): number | undefined {
  const { 'retry-after-ms': milliseconds, 'retry-after': value } = headers;
  if (milliseconds && Number(milliseconds) >= 0) return Number(milliseconds);
  if (!value) return undefined;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

function waitNamedIn(wording: string): number | undefined {
  const [, amount, unit] = COME_BACK.exec(wording) ?? [];
  const wait = Number(amount) * (unit?.toLowerCase() === 'ms' ? 1 : 1000);
  return Number.isNaN(wait) ? undefined : wait;
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}
