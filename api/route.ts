import { createRoute, type OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import type { Context as HttpContext } from 'hono';
import { z } from 'zod';
import type { Context } from '../app/context.ts';
import type { Operation } from '../app/operation.ts';
import { Problem, type ProblemKind } from '../config/problem.ts';
import { closedObject } from '../config/validation.ts';
import type { TokenScope } from '../shapes/token.ts';
import { requireScope } from './guards.ts';
import { problemResponses } from './problems.ts';

export type Route = (app: OpenAPIHono, context: Context) => void;

interface RouteOptions<Output> {
  summary: string;
  /** The least that a token needs. A route that names none is the admin's. */
  scope?: TokenScope;
  /** What the answer is. An answer that is not JSON gives its `content` too, and needs `send`. */
  returns: string | RouteConfig['responses'][string];
  status?: 200 | 201 | 202;
  /** What a POST's body is. */
  body?: string;
  /** The body's own schema, where that has a name and the input has more. */
  bodySchema?: z.ZodObject;
  /** For each field of the input that comes as a header, the header's name. */
  headers?: Record<string, string>;
  /** Beside `invalid` for a query or a body, and `not-found` for an `{id}`. */
  problems?: ProblemKind[];
  send?(c: HttpContext, output: Output): Response | Promise<Response>;
}

/** Offers an operation over HTTP. The fields of its input that the path does not name are the query, or a POST's body. */
export function route<Input extends z.ZodObject, Output extends z.ZodType>(
  address: `${'GET' | 'POST' | 'DELETE'} /${string}`,
  operation: Operation<Input, Output>,
  options: RouteOptions<z.output<Output>>,
): Route {
  const { summary, scope = 'admin', returns, status = 200, headers = {}, send } = options;
  const [method = '', path = ''] = address.split(' ');
  const { params, header, rest } = partsOf(operation.input, path, headers);
  const query = method === 'GET' ? rest : undefined;
  const body = method === 'POST' ? (options.bodySchema ?? rest) : undefined;

  const problems = ['forbidden' as const, ...(options.problems ?? [])];
  if (rest) problems.push('invalid');
  if (path.includes('{id}')) problems.push('not-found');

  const config: RouteConfig = {
    operationId: operation.name,
    summary,
    method: method.toLowerCase() as RouteConfig['method'],
    path,
    security: [{ token: [scope] }],
    request: { params, query, headers: header, body: body && bodyOf(body, options.body ?? '') },
    responses: {
      [status]: typeof returns === 'string' ? json(operation.output, returns) : returns,
      ...problemResponses(...problems),
    },
  };

  return (app, context) =>
    app.openapi(
      createRoute({ ...config, middleware: requireScope(context, scope) }),
      async (c: HttpContext<object, string, Parsed>) => {
        const fromHeaders = Object.entries(headers).map(([field, name]) => [field, c.req.valid('header')[name]]);
        const { req } = c;
        const input = { ...req.valid('param'), ...req.valid('query'), ...req.valid('json') };
        const { signal } = req.raw;
        const output = await operation
          .run({ ...input, ...Object.fromEntries(fromHeaders) }, { ...context, signal, caller: c.get('caller') })
          .catch((error: unknown) => {
            // A client that leaves is no bug for the log.
            throw signal.aborted ? new Problem('unavailable', 'The client hung up. Ask again.') : error;
          });
        return send ? send(c, output) : c.json(output, status);
      },
    );
}

/** What the route's validators have made of each part of the request. */
type Parsed = { out: Record<'param' | 'query' | 'header' | 'json', Record<string, unknown>> };

function partsOf(input: z.ZodObject, path: string, headers: Record<string, string>) {
  const [params, header, rest]: [Shape, Shape, Shape] = [{}, {}, {}];
  for (const [field, schema] of Object.entries(input.shape)) {
    const name = headers[field];
    if (name) header[name] = schema;
    else if (path.includes(`{${field}}`)) params[field] = schema;
    else rest[field] = schema;
  }
  const count = (shape: Shape) => Object.keys(shape).length;
  const part = input.def.catchall ? closedObject(rest) : z.object(rest);
  // An input that is left whole keeps its name and its refinements.
  const others = count(rest) === count(input.shape) ? input : part;
  return {
    params: count(params) > 0 ? z.object(params) : undefined,
    header: count(header) > 0 ? z.object(header) : undefined,
    rest: count(rest) > 0 ? others : undefined,
  };
}

type Shape = Record<string, z.ZodType>;

function bodyOf(schema: z.ZodObject, description: string) {
  const mayBeEmpty = schema.safeParse({}).success;
  return { ...(!mayBeEmpty && { required: true }), ...json(schema, description) };
}

export function json<Schema extends z.ZodType>(schema: Schema, description: string) {
  return { description, content: { 'application/json': { schema } } };
}

/** The `send` of a route that queues a run. */
export function sendQueued(c: HttpContext, run: { id: string }): Response {
  return c.json(run, 202, { Location: `/v1/requests/${run.id}` });
}
