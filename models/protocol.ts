import type { ModelEndpoint } from '../config/models.ts';
import type { ModelRequest, TokenUsage } from './model.ts';
import type { Quirks } from './quirks.ts';

/** A call as the server gave it, any part of which may be missing. */
export interface RawCall {
  id?: string | null;
  name?: string | null;
  arguments: string;
}

export interface RawReply {
  text: string;
  calls: RawCall[];
  cutOff: boolean;
  usage: Partial<TokenUsage>;
  echo?: unknown;
}

/** One provider's wire format. */
export interface Protocol {
  path: string;
  headers?: Record<string, string>;
  credentials(endpoint: ModelEndpoint): Record<string, string>;
  /** The messages come last, so that each request's bytes begin with those of the one before. */
  body(request: ModelRequest, endpoint: ModelEndpoint, quirks: Quirks): object;
  readBody(body: unknown): RawReply;
  /** Throws unless the events hold a reply that the server has finished. */
  readEvents(events: AsyncIterable<unknown>, onText: ModelRequest['onText']): Promise<RawReply>;
}

/** Some servers that check no key still want the header. */
export const NO_KEY = 'none';
