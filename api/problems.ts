import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { Problem, type ProblemKind } from '../config/problem.ts';
import { storageFaultIn } from '../config/storage-faults.ts';

const HTTP_MEANING = {
  invalid: [400, 'Bad Request'],
  unauthorized: [401, 'Unauthorized'],
  forbidden: [403, 'Forbidden'],
  'not-found': [404, 'Not Found'],
  conflict: [409, 'Conflict'],
  'too-large': [413, 'Content Too Large'],
  'too-many': [429, 'Too Many Requests'],
  unavailable: [503, 'Service Unavailable'],
} as const satisfies Record<ProblemKind, unknown>;

const MEDIA_TYPE = 'application/problem+json';

const ProblemBody = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number().int(),
    detail: z.string().describe('What is wrong, and the remedy'),
  })
  .meta({ id: 'Problem' });

const RETRY_AFTER = {
  'Retry-After': { description: 'Seconds to wait, when waiting may help', schema: { type: 'integer' as const } },
};

/** The OpenAPI entries for the errors that a route can answer with, beside a missing token. */
export function problemResponses(...kinds: ProblemKind[]) {
  const entries = ['unauthorized' as const, ...kinds].map((kind) => {
    const [status, description] = HTTP_MEANING[kind];
    const headers = kind === 'too-many' || kind === 'unavailable' ? RETRY_AFTER : undefined;
    return [status, { description, headers, content: { [MEDIA_TYPE]: { schema: ProblemBody } } }] as const;
  });
  return Object.fromEntries(entries) as Record<(typeof HTTP_MEANING)[ProblemKind][0], (typeof entries)[number][1]>;
}

/** The one place where an error becomes a response (RFC 9457). */
export function toProblemResponse(thrown: Error, c: Context): Response {
  const error =
    thrown instanceof HTTPException && thrown.status === 400
      ? new Problem('invalid', thrown.message)
      : (storageFaultIn(thrown) ?? thrown);
  const isExpected = error instanceof Problem;
  if (!isExpected) console.error(error);

  const [status, title] = isExpected ? HTTP_MEANING[error.kind] : ([500, 'Internal Server Error'] as const);
  const detail = isExpected ? error.message : "Burnish hit an unexpected error. The server's log has the details.";
  const body: z.infer<typeof ProblemBody> = { type: 'about:blank', title, status, detail };
  if (status === 401) c.header('WWW-Authenticate', 'Bearer');
  if (isExpected && error.retryAfterSeconds) c.header('Retry-After', String(error.retryAfterSeconds));
  return c.body(JSON.stringify(body), status, { 'Content-Type': MEDIA_TYPE });
}
