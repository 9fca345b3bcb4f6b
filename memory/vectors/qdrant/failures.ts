import { QdrantClientResourceExhaustedError, QdrantClientTimeoutError } from '@qdrant/js-client-rest';
import { z } from 'zod';
import { codeOf, messageOf } from '../../../config/problem.ts';

export const TIMEOUT_SECONDS = 60;

export const NOT_QDRANT =
  "gave an answer that is not Qdrant's. Point QDRANT_URL at Qdrant's REST API, usually on port 6333.";

const BUSY_STATUSES = [429, 502, 503, 504];
/** A kept-alive connection that the server has just closed fails with one of these. */
const DROPPED_CONNECTION = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];
const LONGEST_PAUSE_SECONDS = 5;
const LONGEST_QUOTE = 300;

const HttpError = z.object({ status: z.number() });
const QdrantError = z.object({ data: z.object({ status: z.object({ error: z.string() }) }) });

export function isPassing(error: unknown): boolean {
  return BUSY_STATUSES.includes(statusOf(error) ?? 0) || DROPPED_CONNECTION.includes(codeOf(rootOf(error)) ?? '');
}

export function requestedPauseMs(error: unknown): number {
  if (!(error instanceof QdrantClientResourceExhaustedError)) return 0;
  return Math.min(error.retry_after, LONGEST_PAUSE_SECONDS) * 1000;
}

/** What went wrong and the remedy, as the rest of a sentence about the server. */
export function explain(error: unknown, apiKey: string | undefined): string {
  const quote = (text: string) => (apiKey ? text.replaceAll(apiKey, '[key]') : text).slice(0, LONGEST_QUOTE).trim();

  if (error instanceof QdrantClientTimeoutError) {
    return `did not answer within ${TIMEOUT_SECONDS} seconds. Check its load and its log, then try again.`;
  }

  const status = statusOf(error);
  if (status !== undefined) {
    const reason = QdrantError.safeParse(error).data?.data.status.error;
    return `answered ${status} (${quote(reason ?? messageOf(error))}). ${remedyFor(status, reason !== undefined)}`;
  }

  const root = rootOf(error);
  // Where no request failed, the client stumbled over the body of an answer.
  if (root === error) return `${NOT_QDRANT} The client said: ${quote(messageOf(error))}`;
  return `cannot be reached (${messageOf(error)}: ${quote(messageOf(root))}). Start it, or correct QDRANT_URL and its port, usually 6333. Without QDRANT_URL, vectors are kept in SQLite.`;
}

function remedyFor(status: number, isFromQdrant: boolean): string {
  if (status === 401 || status === 403) return 'Set QDRANT_API_KEY to a key that may write and create collections.';
  if (BUSY_STATUSES.includes(status)) return 'It is overloaded or starting. Try again shortly.';
  if (!isFromQdrant) return "Check that QDRANT_URL points at Qdrant's REST API, usually on port 6333.";
  if (status === 404) return 'The collection was deleted while in use. Try again, which fills it anew.';
  return "Check Qdrant's log, its free disk space and its strict-mode limits.";
}

function statusOf(error: unknown): number | undefined {
  return error instanceof QdrantClientResourceExhaustedError ? 429 : HttpError.safeParse(error).data?.status;
}

/** fetch says only "fetch failed", and keeps the reason in `cause`: one for each address that it tried. */
function rootOf(error: unknown): unknown {
  if (error instanceof AggregateError && error.errors.length > 0) return rootOf(error.errors[0]);
  return error instanceof Error && error.cause ? rootOf(error.cause) : error;
}
