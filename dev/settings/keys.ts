import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Settings } from '../../config/settings.ts';

type Schema = z.core.JSONSchema.JSONSchema;

export interface Key {
  /** Such as `checks.services[].start`. */
  path: string;
  type: string;
  isRequired: boolean;
  default: unknown;
  meaning: string | undefined;
}

/** Every key of burnish.json, each followed by those within it. */
export function settingsKeys(): Key[] {
  return keysIn(z.toJSONSchema(Settings, { io: 'input', override: keepDefault }), '');
}

/** Zod leaves out the default of a value that is tidied before it is parsed. */
function keepDefault({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodTypes; jsonSchema: Schema }): void {
  if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
}

function keysIn(schema: Schema, path: string): Key[] {
  if (isSchema(schema.items)) return keysIn(schema.items, `${path}[]`);
  if (isSchema(schema.additionalProperties)) return keysIn(schema.additionalProperties, `${path}.NAME`);

  const fields = fieldsOf(schema);
  const shared = sharedFields(fields.map(([, field]) => field));
  const own = fields.flatMap(([name, field]) => {
    const key: Key = {
      path: path ? `${path}.${name}` : name,
      type: typeOf(field),
      isRequired: schema.required?.includes(name) ?? false,
      default: field.default,
      meaning: field.description,
    };
    const rest = fieldsOf(field).filter(([inner]) => !(inner in shared));
    return [key, ...keysIn({ ...field, properties: Object.fromEntries(rest) }, key.path)];
  });
  if (Object.keys(shared).length === 0) return own;
  return [...own, ...keysIn({ properties: shared, required: fields[0]?.[1].required }, `${path}.*`)];
}

/** What all of several objects have alike, as the models do, is listed once. */
function sharedFields([first, ...others]: Schema[]): Record<string, Schema> {
  if (!first || others.length === 0) return {};
  const isShared = ([name, field]: [string, Schema]) =>
    others.every((other) => isDeepStrictEqual(other.properties?.[name], field));
  return Object.fromEntries(fieldsOf(first).filter(isShared));
}

function typeOf(schema: Schema): string {
  if (schema.title) return schema.title;
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (!isSchema(schema.items)) return String(schema.type);
  return `list of ${typeOf(schema.items)}${schema.items.enum ? '' : 's'}`;
}

function fieldsOf({ properties = {} }: Schema): [string, Schema][] {
  return Object.entries(properties).filter((entry): entry is [string, Schema] => isSchema(entry[1]));
}

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
