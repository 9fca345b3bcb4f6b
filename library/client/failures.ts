// What went wrong between a client and a server, as a Problem with the remedy.
import { z } from 'zod';
import { Problem, type ProblemKind, rootMessageOf } from '../../config/problem.ts';
import { WHERE_THE_TOKEN_IS } from './address.ts';

const KINDS: Record<number, ProblemKind> = {
  400: 'invalid',
  403: 'forbidden',
  404: 'not-found',
  409: 'conflict',
  413: 'too-large',
  429: 'too-many',
};
const GATEWAY_STATUSES = [502, 503, 504];
const Refusal = z.object({ detail: z.string() });

/** No answer came from Burnish, so nothing tells whether it got the request. */
export class Unanswered extends Problem {
  constructor(url: string, cause: unknown) {
    super(
      'unavailable',
      `The server at ${url} does not answer (${rootMessageOf(cause)}). Check the URL, and that ` +
        '`burnish serve` runs there with a --host that this machine can reach.',
      { cause },
    );
  }
}

export function notBurnish(url: string, response: Response): Problem {
  if (GATEWAY_STATUSES.includes(response.status)) return new Unanswered(url, `a proxy says ${response.status}`);
  const location = response.headers.get('location');
  const fault = location ? `it redirects to ${location}` : `it answers ${response.status} in another form`;
  return new Problem(
    'unavailable',
    `${url} is no Burnish server: ${fault}. Give the URL that \`burnish serve\` prints, or that of its proxy.`,
  );
}

export async function refusalIn(url: string, response: Response): Promise<Problem> {
  const refusal = Refusal.safeParse(await response.json().catch(() => undefined));
  if (response.status === 401) {
    return new Problem('unauthorized', `The server at ${url} refuses the token. ${WHERE_THE_TOKEN_IS}`);
  }
  if (!refusal.success) return notBurnish(url, response);
  return new Problem(KINDS[response.status] ?? 'unavailable', `The server says: ${refusal.data.detail}`, {
    retryAfterSeconds: Number(response.headers.get('retry-after')) || undefined,
  });
}
