import { createRoute, OpenAPIHono } from '@hono/zod-openapi';
import { except } from 'hono/combine';
import { compress } from 'hono/compress';
import { secureHeaders } from 'hono/secure-headers';
import { z } from 'zod';
import type { Context } from '../app/context.ts';
import { VERSION } from '../config/package-file.ts';
import { Problem } from '../config/problem.ts';
import { hashOfToken } from '../config/secrets/token.ts';
import { toProblem } from '../config/validation.ts';
import { addPages, CONTENT_SECURITY_POLICY } from './dashboard/pages.ts';
import { addSignInRoute } from './dashboard/sign-in.ts';
import { breakOffIfRevoked, limitBody, readJson, refuseWhile, requireScope } from './guards.ts';
import { addMcpRoute } from './mcp/route.ts';
import { toProblemResponse } from './problems.ts';
import { limitRate } from './rate-limit.ts';
import { json } from './route.ts';
import { batchRoutes } from './routes/batches.ts';
import { codeRoutes } from './routes/code.ts';
import { datasetRoutes } from './routes/datasets.ts';
import { deliveryRoutes } from './routes/deliveries.ts';
import { episodeRoutes } from './routes/episodes.ts';
import { evalRoutes } from './routes/evals.ts';
import { addFleetRoutes } from './routes/fleet.ts';
import { healthRoutes } from './routes/health.ts';
import { learningRoutes } from './routes/learning.ts';
import { runRoutes } from './routes/runs.ts';

const ROUTES = [
  runRoutes,
  codeRoutes,
  batchRoutes,
  deliveryRoutes,
  learningRoutes,
  datasetRoutes,
  healthRoutes,
  evalRoutes,
  episodeRoutes,
];

const health = createRoute({
  operationId: 'getHealth',
  summary: 'Tell that the server is up',
  method: 'get',
  path: '/healthz',
  security: [],
  responses: {
    200: json(z.object({ status: z.literal('ok'), version: z.string() }), 'It is'),
    503: json(
      z.object({ status: z.literal('draining'), version: z.string() }),
      'It is shutting down, and takes no new work',
    ),
  },
});

export interface AppOptions {
  token: string;
  /** The most POST requests a minute, for each token. */
  rateLimit: number;
  isDraining(): boolean;
}

export function createApp(served: Context, { token, rateLimit, isDraining }: AppOptions): OpenAPIHono {
  const context = { ...served, adminTokenHash: hashOfToken(token) };
  const app = new OpenAPIHono({
    defaultHook(result) {
      if (!result.success)
        throw toProblem(result.error, `Invalid ${result.target === 'json' ? 'body' : result.target}`);
    },
  });
  app.onError(toProblemResponse);
  app.notFound((c) =>
    toProblemResponse(
      new Problem('not-found', `There is no route ${c.req.method} ${c.req.path}. /openapi.json lists them.`),
      c,
    ),
  );
  // Ahead of all that is for browsers and people.
  addFleetRoutes(app, context);
  app.use(secureHeaders({ strictTransportSecurity: false, contentSecurityPolicy: CONTENT_SECURITY_POLICY }));
  const streams = ['/v1/requests/:id/events', '/v1/exports/*', '/mcp'];
  // A compressor holds back what a stream has sent so far.
  app.get('*', except(streams, compress()));
  // The token comes first, so that strangers cannot use up the allowance. Each route and tool then asks for its own scope.
  for (const path of ['/v1/*', '/mcp']) app.use(path, requireScope(context, 'read'));
  for (const path of streams) app.use(path, breakOffIfRevoked(context));
  const newWork = ['/v1/requests', '/v1/requests/:id/messages', '/v1/tickets/:id/request', '/v1/episodes'];
  app.on('POST', newWork, refuseWhile(isDraining));
  const limits = [limitRate(rateLimit), limitBody, readJson];
  app.use('/v1/*', ...limits);
  app.use('/mcp', ...limits);
  app.use('/auth/*', limitBody, readJson);

  app.openapi(health, (c) =>
    isDraining()
      ? c.json({ status: 'draining' as const, version: VERSION }, 503)
      : c.json({ status: 'ok' as const, version: VERSION }, 200),
  );
  addPages(app);
  addSignInRoute(app, token);
  addMcpRoute(app, context, isDraining);
  for (const add of ROUTES.flat()) add(app, context);

  app.openAPIRegistry.registerComponent('securitySchemes', 'token', {
    type: 'http',
    scheme: 'bearer',
    description: 'Each route names the scope that it needs. `submit` includes `read`, and `admin` includes all.',
  });
  app.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Burnish', version: VERSION },
    security: [{ token: ['admin'] }],
  });
  return app;
}
