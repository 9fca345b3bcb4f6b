import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';

export interface SentRequest {
  method: string;
  /** Below the server's URL, with the query. */
  path: string;
  body: string;
}

interface Operation {
  deprecated?: boolean;
  parameters?: { name: string; in: string }[];
  requestBody?: { content: { 'application/json': { schema: { $ref: string } } } };
}

const FILE = process.env.QDRANT_OPENAPI;

/** Says what Qdrant's OpenAPI document has against a request. Undefined unless the document is named. */
export const faultsOf = FILE ? validatorFor(FILE) : undefined;

function validatorFor(file: string): (request: SentRequest) => string[] {
  const document = JSON.parse(readFileSync(file, 'utf8'), toStrictJsonSchema);
  const paths: Record<string, Record<string, Operation>> = document.paths;
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema({ components: document.components }, 'api');

  return ({ method, path, body }) => {
    const [pathname = '', query] = path.split('?');
    const template = Object.keys(paths).find(
      (key) => new RegExp(`^${key.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname) && paths[key]?.[method.toLowerCase()],
    );
    const operation = paths[template ?? '']?.[method.toLowerCase()];
    if (!operation || operation.deprecated) return [`${method} ${pathname} is not a current operation`];

    const faults = [...new URLSearchParams(query).keys()]
      .filter((name) => !operation.parameters?.some((known) => known.in === 'query' && known.name === name))
      .map((name) => `has no parameter ${name}`);
    const schema = operation.requestBody?.content['application/json'].schema.$ref;
    if (schema && !ajv.validate(`api${schema}`, JSON.parse(body))) faults.push(ajv.errorsText());
    return faults.map((fault) => `${method} ${template}: ${fault}`);
  };
}

/**
 * The document writes "or null" as a bare `{nullable: true}`, which as JSON Schema would admit anything.
 * It also leaves objects open, so that a misspelt field would pass.
 */
function toStrictJsonSchema(_key: string, node: unknown): unknown {
  if (typeof node !== 'object' || node === null) return node;
  if ('nullable' in node && !('type' in node)) {
    const { nullable: _, ...rest } = node;
    return Object.keys(rest).length === 0 ? { type: 'null' } : { anyOf: [rest, { type: 'null' }] };
  }
  return 'properties' in node && 'type' in node ? { additionalProperties: false, ...node } : node;
}
