import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { open } from '../../library/index.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { fieldsIn, inputTable, outputTable, type Schema, toField, typeOf } from './fields.ts';

type Content = Record<string, { schema: Schema }>;

interface Route {
  summary: string;
  description?: string;
  security: { token: string[] }[];
  parameters?: { name: string; in: string; required: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

interface OpenApi {
  paths: Record<string, Record<string, Route>>;
  components: { schemas: Record<string, Schema> };
}

const INTRODUCTION = `# HTTP API

This page lists the [routes](#routes) of \`burnish serve\`, and the [shapes](#shapes) that they answer with, including the
[events](#runevent) of a run. A server gives the same as OpenAPI at \`GET /openapi.json\`, which needs no token.
[Integrate](../integrate.md#call-the-http-api) shows how to call the API, and explains its errors and listings.

A route needs the header \`Authorization: Bearer TOKEN\` with the [scope](../operate-and-secure.md#give-out-tokens) that it
names. The server also has the dashboard at \`/\`, and the [MCP tools](mcp.md) at \`/mcp\`.`;

/** Asks a real server on an empty repository, so that the page says what a client is told. */
async function fetchOpenApi(): Promise<OpenApi> {
  const folder = await mkdtemp(path.join(tmpdir(), 'burnish-docs-'));
  const repo = path.join(folder, 'repo');
  await gitIn(folder).text(['init', '--quiet', repo]);
  await gitIn(repo).text(['commit', '--quiet', '--allow-empty', '--message=Start']);
  const burnish = await open({ repo, env: { BURNISH_HOME: path.join(folder, 'data') } });
  try {
    const { url } = await burnish.serve({ port: 0, nightly: false });
    const response = await fetch(`${url}/openapi.json`);
    return JSON.parse(await response.text());
  } finally {
    await burnish.close();
    await rm(folder, { recursive: true });
  }
}

export async function httpReference(): Promise<string[]> {
  const { paths, components } = await fetchOpenApi();
  const { schemas } = components;
  const resolve = (schema: Schema) => schemas[schema.$ref?.split('/').at(-1) ?? ''] ?? schema;
  const routes = Object.entries(paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, rest]) => ({ ...rest, title: `${method.toUpperCase()} ${route}` })),
  );
  const bodies = new Set(routes.flatMap((route) => bodiesOf(route).map(resolve)));
  const shapes = Object.entries(schemas).filter(([, schema]) => !bodies.has(schema));
  return [
    INTRODUCTION,
    '## Routes',
    ...routes.flatMap((route) => [`### ${route.title}`, ...describeRoute(route, bodiesOf(route).map(resolve))]),
    '## Shapes',
    ...shapes
      .sort(([a], [b]) => a.localeCompare(b, 'en'))
      .flatMap(([name, shape]) => [`### ${name}`, ...describeShape(shape)]),
  ];
}

function bodiesOf({ requestBody }: Route): Schema[] {
  return Object.values(requestBody?.content ?? {}).map(({ schema }) => schema);
}

function describeRoute(
  { summary, description, security, parameters = [], responses }: Route,
  bodies: Schema[],
): string[] {
  const given = parameters
    .filter((parameter) => parameter.in !== 'path' || parameter.schema.enum)
    .map(({ name, in: place, schema, required }) => {
      const field = toField(name, schema, required);
      return { ...field, type: `${field.type} (${place})` };
    });
  const errors = Object.keys(responses).filter((status) => responses[status]?.content?.['application/problem+json']);
  const answers = Object.entries(responses)
    .filter(([status]) => !errors.includes(status))
    .map(([status, { description, content = {} }]) => {
      const forms = Object.entries(content).map(([type, { schema }]) => formOf(type, schema));
      return `- ${status}: ${description}. ${forms.join(' or ')}`.trim();
    });
  return [
    `${summary}. It needs ${security[0] ? `the scope \`${security[0].token}\`` : 'no token'}.`,
    description ?? '',
    inputTable([...given, ...bodies.flatMap((body) => fieldsIn(body))]),
    [...answers, ...(errors.length > 0 ? [`- Errors: ${errors.join(', ')}`] : [])].join('\n'),
  ];
}

function formOf(mediaType: string, schema: Schema): string {
  if (schema.$ref) return typeOf(schema);
  const fields = fieldsIn(schema).map((field) => `\`${field.path}\` (${field.type})`);
  return fields.join(', ') || `\`${mediaType}\``;
}

/** A union, as of the events, gets a heading for each `type`. */
function describeShape(shape: Schema): string[] {
  if (!shape.oneOf)
    return [shape.description ?? '', outputTable((shape.allOf ?? [shape]).flatMap((part) => fieldsIn(part)))];
  return shape.oneOf.flatMap((kind) => {
    const [tag, ...fields] = fieldsIn(kind);
    return [`#### ${tag?.type}`, kind.description ?? '', outputTable(fields)];
  });
}
