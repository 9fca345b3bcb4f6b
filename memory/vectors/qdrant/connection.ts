import { setTimeout as sleep } from 'node:timers/promises';
import { QdrantClient } from '@qdrant/js-client-rest';
import type { z } from 'zod';
import { Problem } from '../../../config/problem.ts';
import { explain, isPassing, NOT_QDRANT, requestedPauseMs, TIMEOUT_SECONDS } from './failures.ts';

export interface QdrantOptions {
  url: string;
  apiKey?: string;
}

export interface Connection {
  /** The server, in a form that is safe to print. */
  address: string;
  /** Makes one request, which must be safe to repeat. Anything but an answer of that `shape` is a Problem. */
  ask<T>(shape: z.ZodType<T>, request: (client: QdrantClient) => Promise<unknown>): Promise<T>;
}

const RETRY_PAUSES_MS = [200, 600, 1800];

export function connect(options: QdrantOptions): Connection {
  const url = parseUrl(options.url);
  const apiKey = parseKey(options.apiKey);
  const prefix = url.pathname.replace(/\/+$/, '');
  const address = url.origin + prefix;

  const client = new QdrantClient({
    // The client drops a URL's path, and takes both a missing port and a standard one (":443") for 6333.
    url: url.origin,
    prefix,
    port: url.protocol === 'https:' ? 443 : 80,
    // Both the `apiKey` option and the version check write warnings to the console.
    headers: apiKey ? { 'api-key': apiKey } : {},
    checkCompatibility: false,
    timeout: TIMEOUT_SECONDS * 1000,
  });

  return {
    address,
    async ask(shape, request) {
      const answer = await withRetries(() => request(client)).catch((cause) => {
        throw new Problem('unavailable', `Qdrant at ${address} ${explain(cause, apiKey)}`, { cause });
      });
      const parsed = shape.safeParse(answer);
      if (parsed.success) return parsed.data;
      throw new Problem('unavailable', `Qdrant at ${address} ${NOT_QDRANT}`, { cause: parsed.error });
    },
  };
}

async function withRetries(request: () => Promise<unknown>): Promise<unknown> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await request();
    } catch (error) {
      if (!isPassing(error)) throw error;
      await sleep(Math.max(pause, requestedPauseMs(error)));
    }
  }
  return request();
}

/** A URL that is refused is not quoted, since it may hold a secret. */
function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Problem('unavailable', 'QDRANT_URL is not an HTTP URL. Write it like http://localhost:6333.');
  }
  if (url.username || url.password || url.search) {
    throw new Problem(
      'unavailable',
      'QDRANT_URL holds a user, a password or a query. Remove that, and put the key in QDRANT_API_KEY.',
    );
  }
  return url;
}

function parseKey(text = ''): string | undefined {
  const key = text.trim();
  if (/[^ -~]/.test(key)) {
    throw new Problem('unavailable', 'QDRANT_API_KEY holds a character that a header cannot carry. Copy it again.');
  }
  return key || undefined;
}
