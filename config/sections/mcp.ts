import { z } from 'zod';
import { closedObject } from '../validation.ts';
import { Variables } from './checks.ts';

const text = z.string().trim().min(1);

const McpServer = closedObject({
  /** Taken so that another client's entry can be pasted. `command` or `url` decides. */
  type: z.enum(['stdio', 'http'], 'must be "stdio" or "http", which is Streamable HTTP.').optional(),
  command: text.optional(),
  args: z.array(z.string()).optional(),
  env: Variables.optional(),
  url: text.regex(/^(https?:\/\/|\$\{)/i, 'must start with http:// or https://.').optional(),
  headers: z.record(z.string(), z.string()).optional(),
  description: text.max(200).optional(),
  tools: z.array(text).min(1, 'is empty. Name the tools to offer, or remove the key to offer all.').optional(),
  timeoutSeconds: z.number().positive().max(3600).default(60),
}).refine(
  ({ command, args, env, url, headers }) => (url ? !(command || args || env) : command && !headers),
  'Give either "command", with any "args" and "env", or "url", with any "headers".',
);
export type McpServer = z.infer<typeof McpServer>;

export const MCP_SETTINGS = {
  mcpServers: z.record(z.string(), McpServer).default({}),
};
