import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from '../../app/context.ts';
import { listChoices } from '../../app/repositories.ts';
import { submitRequest } from '../../app/runs/requests.ts';
import { shuttingDown } from '../../config/problem.ts';
import type { Exchanges } from './http.ts';
import type { Backend } from './tool.ts';

/** `/mcp?repo=NAME` ties a client to one of several repositories. */
export function addMcpRoute(app: OpenAPIHono, context: Context, isDraining: () => boolean): void {
  const exchanges: Exchanges = new Map();

  app.post('/mcp', async (c) => {
    const repo = c.req.query('repo') || undefined;
    const { choices } = await listChoices.run({ repo }, context);
    const backend: Backend = {
      context: { ...context, repo, caller: c.get('caller') },
      choices,
      async submit(request, call) {
        if (isDraining()) throw shuttingDown();
        return submitRequest.run(request, call);
      },
    };
    const { exchange } = await import('./http.ts');
    return exchange(c.req.raw, backend, exchanges);
  });

  // This is how the protocol says that there is no stream to listen to, and no session to end.
  app.on(['GET', 'DELETE'], '/mcp', (c) => c.body(null, 405, { Allow: 'POST' }));
}
