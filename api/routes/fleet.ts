import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from '../../app/context.ts';
import { requireScope } from '../guards.ts';

export function addFleetRoutes(app: OpenAPIHono, context: Context): void {
  app.use('/fleet/*', requireScope(context, 'worker'));
}
