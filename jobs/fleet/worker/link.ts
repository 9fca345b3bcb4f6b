// A worker's requests to its coordinator. They wait out any time for which that is away.

import { setMaxListeners } from 'node:events';
import undici, { type Dispatcher } from 'undici';
import { dispatcherFor } from '../../../config/fetch.ts';
import { Problem, type ProblemKind, rootMessageOf } from '../../../config/problem.ts';
import { pause } from '../../../config/wait.ts';
import { BUILD, BUILD_HEADER } from '../protocol.ts';
import { Unreachable } from '../unreachable.ts';

export type Link = ReturnType<typeof openLink>;

const TOKEN_REMEDY = 'Set BURNISH_TOKEN to one from `burnish tokens create NAME --scope worker`.';
const RETRY_MS = 250;
const REFUSALS: Record<number, ProblemKind> = {
  403: 'forbidden',
  409: 'conflict',
  500: 'unavailable',
};

export function openLink({ server, token }: { server: string; token: string }) {
  const url = `${server.replace(/\/+$/, '')}/fleet`;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', [BUILD_HEADER]: BUILD };
  const underWay = new Set<AbortController>();

  /** One try. */
  async function send<T>(path: string, body: unknown, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    const request = new AbortController();
    const abort = () => request.abort();
    setMaxListeners(0, signal);
    signal.addEventListener('abort', abort);
    underWay.add(request);
    try {
      const options = { headers, body: JSON.stringify(body), dispatcher: await dispatcherFor(url) };
      const response = await undici.request(url + path, { ...options, method: 'POST', signal: request.signal });
      return read(response, await response.body.text());
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof Problem ? error : new Unreachable(rootMessageOf(error));
    } finally {
      underWay.delete(request);
      signal.removeEventListener('abort', abort);
    }
  }

  function read<T>({ statusCode: status, headers }: Dispatcher.ResponseData, text: string): T {
    if (status === 200) return JSON.parse(text);
    // A proxy may answer anything while the coordinator is away.
    if (!headers['content-type']?.includes('problem+json')) throw new Unreachable(`HTTP ${status}`);
    const { detail } = JSON.parse(text);
    if (status === 503) throw new Unreachable(detail);
    if (status === 401)
      throw new Problem(
        'unauthorized',
        `${server} refuses this worker's token, which is wrong or revoked. ${TOKEN_REMEDY}`,
      );
    throw new Problem(REFUSALS[status] ?? 'invalid', detail);
  }

  return {
    url,
    token,
    send,
    ask: <T>(path: string, body: unknown, signal: AbortSignal): Promise<T> =>
      outlasting(() => send<T>(path, body, signal), signal),

    /** A connection whose packets are dropped never fails by itself. */
    breakOff(): void {
      for (const request of underWay) request.abort(new Error('the connection is silent'));
    },
  };
}

/** Calls `work` until the coordinator has been there for it. */
export async function outlasting<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let wait = RETRY_MS; ; wait = Math.min(2 * wait, 8 * RETRY_MS)) {
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Unreachable)) throw error;
      await pause(wait * (0.5 + Math.random()), signal);
    }
  }
}
