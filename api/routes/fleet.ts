// What workers call. It is no public interface, and so is not in the OpenAPI document.
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { OpenAPIHono } from '@hono/zod-openapi';
import { Hono, type Context as HttpContext, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import type { Context } from '../../app/context.ts';
import { getCoordinator } from '../../app/fleet.ts';
import { Problem } from '../../config/problem.ts';
import { validate } from '../../config/validation.ts';
import { Batch, BUILD, BUILD_HEADER, Claiming, Standing } from '../../jobs/fleet/protocol.ts';
import { requireScope } from '../guards.ts';

/** A commit comes whole, in one request. */
const LARGEST_BODY_BYTES = 400 * 1024 * 1024;

const measureBody = bodyLimit({
  maxSize: LARGEST_BODY_BYTES,
  onError(c) {
    c.header('Connection', 'close');
    throw new Problem('too-large', 'The change is too large to be sent from a worker. Keep large files out of it.');
  },
});

// These two make no web stream. A thousand rollouts send as many requests a second, and the streams would cost more
// than storing what they carry.
const limitBody: MiddlewareHandler = (c, next) =>
  Number(c.req.header('content-length')) <= LARGEST_BODY_BYTES ? next() : measureBody(c, next);

function sendJson(c: HttpContext, value: unknown): Response {
  const { outgoing }: HttpBindings = c.env;
  outgoing.setHeader('content-type', 'application/json').end(JSON.stringify(value));
  return RESPONSE_ALREADY_SENT;
}

export function addFleetRoutes(app: OpenAPIHono, context: Context): void {
  const coordinator = () => getCoordinator.run({}, context);
  const tokenOf = (c: HttpContext) => c.get('caller').name;
  const claimOf = (c: HttpContext) => ({
    id: c.req.param('id') ?? '',
    claim: Number(c.req.param('claim')),
    token: tokenOf(c),
  });

  const fleet = new Hono()
    .use(requireScope(context, 'worker'))
    .all('/jobs/:id/:claim/projects/:name/:path{.*}', async (c) =>
      (await coordinator()).serve(claimOf(c), { ...c.req.param(), request: c.req.raw }),
    )
    .use(limitBody, async (c, next) => {
      const theirs = c.req.header(BUILD_HEADER);
      if (theirs === BUILD) return next();
      throw new Problem(
        'invalid',
        `The coordinator is Burnish ${BUILD}, and this worker is ${theirs ?? 'unknown'}. Install the same build on both.`,
      );
    })
    .post('/terms', async (c) => c.json(await (await coordinator()).terms()))
    .post('/news', async (c) =>
      c.json(await (await coordinator()).news(await bodyOf(c, Standing), tokenOf(c), c.req.raw.signal)),
    )
    .post('/leave', async (c) => {
      await (await coordinator()).leave((await bodyOf(c, z.object({ id: z.string() }))).id, tokenOf(c));
      return c.json(null);
    })
    .post('/jobs/:id/claim', async (c) =>
      c.json(await (await coordinator()).claim(c.req.param('id'), await bodyOf(c, Claiming), tokenOf(c))),
    )
    .post('/jobs/:id/:claim/calls', async (c) =>
      sendJson(c, await (await coordinator()).answer(claimOf(c), await bodyOf(c, Batch))),
    );
  app.route('/fleet', fleet);
}

async function bodyOf<Schema extends z.ZodType>(c: HttpContext, schema: Schema): Promise<z.output<Schema>> {
  // A worker that is killed breaks its request off.
  return validate(schema, await c.req.json().catch(() => undefined), 'Invalid body');
}
