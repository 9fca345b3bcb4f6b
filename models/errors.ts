import { z } from 'zod';

export const NO_MESSAGE = 'it sent no message';
/** Some servers go on to quote the whole request, whose words are not theirs. */
const MOST_SAID = 2000;

/** The reply began, and did not arrive whole. */
export class BrokenReply extends Error {}

/** The stream ended in good order, but never said that the reply was complete. */
export class UnfinishedReply extends BrokenReply {
  constructor() {
    super('the stream ended before its finish');
  }
}

/** The model, or a filter in front of it, will not answer this conversation. The message is its reason, if it gave one. */
export class Declined extends Error {}

/** The server's own report of a failure, whether by its status, in its body or in mid-stream. */
export class ServerError extends Error {
  readonly status: number;
  /** The codes that came with the message, such as `insufficient_quota`. */
  readonly code: string;
  readonly headers: Headers;

  constructor(message: string, details: Pick<ServerError, 'status' | 'code' | 'headers'>) {
    super(`${details.status} ${message.replace(/\s+/g, ' ').trim().slice(0, MOST_SAID)}`.trim());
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
  [/invalid_(request|prompt)|context_length|INVALID_ARGUMENT/, 400],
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

export function serverError(status: number | undefined, body: unknown, headers = new Headers()): ServerError {
  const error = errorIn(body) ?? body;
  const details = Details.safeParse(error).data ?? {};
  const code = [details.code, details.type, details.status, details.param].filter(Boolean).join(' ');
  const said = details.message ?? (typeof error === 'string' ? error : JSON.stringify(error));
  const moved = headers.has('location') && `It has moved to ${headers.get('location')}`;
  const message = [moved, said, details.metadata?.raw].filter(Boolean).join(': ');
  return new ServerError(message, { status: status ?? statusOf(code), code, headers });
}

/** The failure that a body or an event reports, if it does. */
export function serverErrorIn(body: unknown, headers?: Headers): ServerError | undefined {
  return errorIn(body) ? serverError(undefined, body, headers) : undefined;
}

/** Gemini wraps its errors in an array, and vLLM and the events of Responses give them no wrapper at all. */
function errorIn(body: unknown): unknown {
  const value: unknown = Array.isArray(body) ? body[0] : body;
  if (!value || typeof value !== 'object') return undefined;
  if ('object' in value && value.object === 'error') return value;
  if ('error' in value) return value.error || undefined;
  return 'type' in value && value.type === 'error' ? value : undefined;
}

function statusOf(code: string): number {
  const stated = /^[45]\d\d\b/.exec(code)?.[0];
  return stated ? Number(stated) : (STATUSES.find(([kind]) => kind.test(code))?.[1] ?? 502);
}
