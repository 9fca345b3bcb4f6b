import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { type Answer, readAnswer } from './answer.ts';

export interface Timeouts {
  connectMs: number;
  /** Silence, before the answer or within it. A model may think, or read a long prompt, for minutes. */
  idleMs: number;
  /** Ends an answer that never would: a model in a loop, or a gateway that sends only keep-alives. */
  totalMs: number;
}

export const TIMEOUTS: Timeouts = { connectMs: 10_000, idleMs: 300_000, totalMs: 1_800_000 };
const MOST_RESENDS = 4;
/** How long a server may take to end its response after the reply, if the connection is to be used again. */
const LINGER_MS = 1000;

export interface Post {
  url: URL;
  /** Sent to the URL's own origin only. */
  credentials: Record<string, string>;
  headers?: Record<string, string>;
  body: object;
  signal: AbortSignal;
  timeouts: Timeouts;
}

/** Posts JSON and lets `read` take what it needs of the answer. Not `fetch`, which costs several times as much a call. */
export async function post<T>(options: Post, read: (answer: Answer) => Promise<T>): Promise<T> {
  const body = Buffer.from(JSON.stringify(options.body));
  let { url } = options;
  for (let resends = 0; ; resends++) {
    const mayResend = resends < MOST_RESENDS;
    const exchange = send(url, body, options);
    try {
      const response = await exchange.response;
      const { location } = response.headers;
      const isMoved = response.statusCode === 307 || response.statusCode === 308;
      if (!isMoved || !location || !mayResend) return await read(await readAnswer(response));
      url = new URL(location, url);
    } catch (error) {
      if (!mayResend || !exchange.wasStale(error)) throw exchange.timeout() ?? error;
    } finally {
      exchange.release();
    }
  }
}

function send(url: URL, body: Buffer, { url: asked, credentials, headers, signal, timeouts }: Post) {
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'user-agent': 'burnish',
      ...headers,
      ...(url.origin === asked.origin && credentials),
    },
    signal,
    timeout: timeouts.connectMs,
  });

  let timeout: Error | undefined;
  const giveUp = () => {
    timeout = request.socket?.connecting
      ? Object.assign(new Error('it accepts no connection'), { code: 'ETIMEDOUT' })
      : new DOMException('The answer took too long', 'TimeoutError');
    request.destroy(timeout);
  };
  request.setTimeout(timeouts.idleMs, giveUp);
  const deadline = setTimeout(giveUp, timeouts.totalMs);

  let answered: IncomingMessage | undefined;
  const response = new Promise<IncomingMessage>((resolve, reject) => {
    request.on('error', reject).on('response', (incoming) => {
      answered = incoming;
      resolve(incoming);
    });
  });
  request.end(body);

  return {
    response,
    timeout: () => timeout,
    /** A kept connection may have been closed at the other end. llama.cpp does that after each stream, unannounced. */
    wasStale: (error: unknown) =>
      request.reusedSocket && !answered && /^(ECONNRESET|EPIPE)$/.test((error as NodeJS.ErrnoException).code ?? ''),
    release() {
      clearTimeout(deadline);
      if (answered) drain(request, answered);
    },
  };
}

function drain(request: ClientRequest, response: IncomingMessage): void {
  response.resume();
  if (!response.complete) setTimeout(() => request.destroy(), LINGER_MS).unref();
}
