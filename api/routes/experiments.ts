import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Served } from '../served.ts';

export function addExperimentRoutes(_app: OpenAPIHono, _served: Served): void {}
