import type { Dispatcher } from 'undici';
import { messageOf, Problem } from './problem.ts';

/** Well above the longest reply of a model, even with each token in an event of its own. */
const MOST_BYTES = 128 * 1024 * 1024;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

/** `isUnbounded` is for an answer that is streamed to a file. */
type Bounds = { isUnbounded?: boolean };

type Agents = { direct?: Dispatcher; proxied?: Dispatcher };

const bounded: Agents = {};
const unbounded: Agents = {};

/** `fetch`, through the proxy in `HTTPS_PROXY` or `HTTP_PROXY`, which Node's own passes over. */
export async function proxiedFetch(url: string | URL, init?: RequestInit, bounds?: Bounds): Promise<Response> {
  const { default: undici } = await import('undici');
  // Node's types describe an older copy of the same library.
  const send = undici.fetch as unknown as (url: string | URL, init: object) => Promise<Response>;
  return send(url, { ...init, dispatcher: await dispatcherFor(url, bounds) });
}

/** The connections to use for a URL. A server has 10 seconds to connect, and may be silent for 5 minutes at a time. */
export async function dispatcherFor(url: string | URL, { isUnbounded }: Bounds = {}): Promise<Dispatcher> {
  const { default: undici } = await import('undici');
  const options = isUnbounded ? {} : { maxResponseSize: MOST_BYTES };
  const made = isUnbounded ? unbounded : bounded;
  made.direct ??= new undici.Agent(options);
  if (!mayBeProxied(url)) return made.direct;
  try {
    made.proxied ??= new undici.EnvHttpProxyAgent({ ...options, proxyTunnel: false });
    return made.proxied;
  } catch (error) {
    throw new Problem(
      'unavailable',
      `HTTPS_PROXY or HTTP_PROXY is not a proxy's URL (${messageOf(error)}). Write it in full, like http://proxy:3128.`,
    );
  }
}

/** A proxy would take this machine's names for itself. */
export function mayBeProxied(url: string | URL, env = process.env): boolean {
  const isSet = env.HTTPS_PROXY || env.https_proxy || env.HTTP_PROXY || env.http_proxy;
  return Boolean(isSet) && !LOOPBACK.test(new URL(url).hostname);
}
