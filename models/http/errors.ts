import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';

export const NO_MESSAGE = 'it sent no message';

/** The reply began, and did not arrive whole. */
export class BrokenReply extends Error {}

/** The stream ended in good order, but never said that the reply was complete. */
export class UnfinishedReply extends BrokenReply {
  constructor() {
    super('the stream ended before its finish');
  }
}

/** The server's own report of a failure, whether by its status, in its body or in mid-stream. */
export class Refusal extends Error {
  readonly status: number;
  /** The codes that came with the message, such as `insufficient_quota`. */
  readonly code: string;
  readonly headers: IncomingHttpHeaders;

  constructor(message: string, details: Pick<Refusal, 'status' | 'code' | 'headers'>) {
    super(`${details.status} ${message.replace(/\s+/g, ' ').trim()}`.trim());
    this.status = details.status;
    this.code = details.code;
    this.headers = details.headers;
  }
}

/** The status that goes with each kind of error, for one that comes after a 200. */
const STATUSES: [RegExp, number][] = [
  [/authentication|invalid_api_key/, 401],
  [/billing/, 402],
  [/permission/, 403],
  [/not_found/, 404],
  [/request_too_large/, 413],
  [/rate_limit|quota|RESOURCE_EXHAUSTED/, 429],
  [/invalid_request|context_length|INVALID_ARGUMENT/, 400],
];

const text = z.string().optional().catch(undefined);
const Details = z.object({
  message: text,
  code: z.unknown().optional(),
  type: text,
  status: text,
  param: text,
  /** Where OpenRouter puts the words of the provider behind it. */
  metadata: z.object({ raw: text }).optional().catch(undefined),
});

export function refusal(status: number | undefined, body: unknown, headers: IncomingHttpHeaders = {}): Refusal {
  const error = errorIn(body) ?? body;
  const details = Details.safeParse(error).data ?? {};
  const code = [details.code, details.type, details.status, details.param].filter(Boolean).join(' ');
  const said = details.message ?? (typeof error === 'string' ? error : JSON.stringify(error));
  const moved = headers.location && `It has moved to ${headers.location}`;
  const message = [moved, said, details.metadata?.raw].filter(Boolean).join(': ');
  return new Refusal(message, { status: status ?? statusOf(code), code, headers });
}

/** The failure that a body or an event reports, if it does. */
export function refusalIn(body: unknown, headers?: IncomingHttpHeaders): Refusal | undefined {
  return errorIn(body) ? refusal(undefined, body, headers) : undefined;
}

/** Gemini wraps its errors in an array, and vLLM has sent them with no wrapper at all. */
function errorIn(body: unknown): unknown {
  const value: unknown = Array.isArray(body) ? body[0] : body;
  if (!value || typeof value !== 'object') return undefined;
  if ('object' in value && value.object === 'error') return value;
  return ('error' in value && value.error) || undefined;
}

function statusOf(code: string): number {
  const stated = /^[45]\d\d\b/.exec(code)?.[0];
  return stated ? Number(stated) : (STATUSES.find(([kind]) => kind.test(code))?.[1] ?? 502);
}
