// The `fetch` that the providers' libraries are given. It evens out what servers do otherwise than those expect.
import { ReadableStream } from 'node:stream/web';
import { dispatcherFor } from '../config/fetch.ts';
import type { ModelEndpoint } from '../config/models.ts';
import { Problem } from '../config/problem.ts';
import { BrokenReply, NO_MESSAGE, serverError, serverErrorIn, UnfinishedReply } from './errors.ts';
import { parsed } from './messages.ts';

/** Some servers that check no key still want the header, and the libraries look for one of their own if given none. */
export const NO_KEY = 'none';
/** Of the headers that a library sets. It takes others, keys among them, from variables that are meant for other programs. */
const LIBRARY_HEADERS = ['accept', 'content-type', 'anthropic-version'];
const MOST_REDIRECTS = 4;
const NO_BODY = [204, 205, 304];

interface Post {
  headers: Record<string, string>;
  body: string;
  signal?: AbortSignal | null;
}

export interface Transport {
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** Why `fetch` failed. The libraries replace that by errors that hold less. */
  fault?: unknown;
  /** The answer was one body, so nothing of it can be missing. */
  wasWhole?: boolean;
}

/** The URL to which a library adds its path. `post` puts the query back. */
export function rootOf({ baseUrl }: ModelEndpoint): string {
  return baseUrl.replace(/\/*\?.*/, '');
}

/** For one request. */
export function createTransport(endpoint: ModelEndpoint, { streams }: { streams: boolean }): Transport {
  async function exchange(url: string, init: RequestInit = {}): Promise<Response> {
    const headers = [...new Headers(init.headers)].filter(([name]) => LIBRARY_HEADERS.includes(name));
    const response = await post(endpoint, url, {
      body: String(init.body),
      signal: init.signal,
      headers: Object.fromEntries(headers),
    });
    if (streams && response.headers.get('content-type')?.includes('event-stream')) return withLastEvent(response);

    // Servers ignore `stream`, and mislabel what they send.
    const text = await response.text();
    const isStream = /^\s*(data|event)?:/.test(text);
    if (isStream && streams) return withLastEvent(new Response(text));
    if (isStream) throw new UnfinishedReply();
    const body = JSON.stringify(bodyOf(text, response));
    transport.wasWhole = true;
    return new Response(streams ? `event: message\ndata: ${body}\n\n` : body, {
      headers: { 'content-type': 'application/json' },
    });
  }

  const transport: Transport = {
    fetch: (url, init) =>
      exchange(String(url), init).catch((error: unknown) => {
        transport.fault = error;
        throw error;
      }),
  };
  return transport;
}

/** Some servers leave out the blank line that ends their last event. */
function withLastEvent({ body }: Response): Response {
  const ending = new TransformStream({ flush: (controller) => controller.enqueue(Buffer.from('\n\n')) });
  return new Response(body?.pipeThrough(ending));
}

/** Sends a request with the endpoint's key and headers. Throws unless it is answered with a 2xx. */
export async function post(
  endpoint: ModelEndpoint,
  address: string,
  { headers, body, signal }: Post,
): Promise<Response> {
  const [, query = ''] = endpoint.baseUrl.split('?');
  const asked = new URL(address);
  asked.search = query;
  const credentials = credentialsOf(endpoint);
  for (let url: URL = asked, redirects = 0; ; redirects++) {
    const sent = { 'user-agent': 'burnish', ...headers, ...(url.origin === asked.origin && credentials) };
    const response = await postOnce(url, { headers: sent, body, signal });
    if (response.ok) return response;

    const text = await response.text();
    const location = [307, 308].includes(response.status) && response.headers.get('location');
    if (!location || redirects === MOST_REDIRECTS)
      throw serverError(response.status, parsed(text) ?? text, response.headers);
    url = new URL(location, url);
  }
}

/** Not by `fetch`, which refuses ports such as 6000, and copies the body several times. */
async function postOnce(url: URL, options: Post): Promise<Response> {
  const dispatcher = await dispatcherFor(url);
  const send = () =>
    dispatcher.request({ ...options, origin: url.origin, path: url.pathname + url.search, method: 'POST' });
  const {
    statusCode: status,
    headers,
    body,
  } = await send().catch((error: { socket?: { bytesRead?: number } }) => {
    // The connection had been used, and was closed at the other end. llama.cpp does that after each stream, unannounced.
    if (error.socket?.bytesRead) return send();
    throw error;
  });
  const received = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(NO_BODY.includes(status) ? null : ReadableStream.from(body), { status, headers: received });
}

/** The JSON of a whole answer. Gateways such as OpenRouter send 200 at once, and report a failure in the body. */
export function bodyOf(text: string, { headers }: Response): object {
  const body = parsed(text);
  const reported = serverErrorIn(body, headers);
  if (reported) throw reported;
  if (body && typeof body === 'object') return body;
  throw text.trimStart().startsWith('{') ? new BrokenReply('its JSON is incomplete') : new Error(NO_MESSAGE);
}

function credentialsOf({ provider, name, apiKey = NO_KEY, headers }: ModelEndpoint): Record<string, string> {
  const key: Record<string, string> =
    provider === 'anthropic' ? { 'x-api-key': apiKey } : { authorization: `Bearer ${apiKey}` };
  const credentials = { ...key, ...headers };
  const [spoilt] = Object.entries(credentials).find(([, value]) => /[^\t\x20-\x7e]/.test(value)) ?? [];
  if (spoilt)
    throw new Problem('unavailable', `The ${spoilt} header of ${name} holds a stray character. Copy it again.`);
  return credentials;
}
