import { Problem } from '../../../config/problem.ts';
import { configuredKey, type Secret, secretsIn } from '../../../config/secrets/known.ts';
import type { McpServer } from '../../../config/sections/mcp.ts';
import { commandEnvironment } from '../../../workspace/shell/environment.ts';

/** `${NAME}`, or `${env:NAME}` as editors write it. */
const VARIABLE = /\$\{(?:env:)?(\w+)\}/g;

/** A server's settings, with each variable that they name filled in. */
export function withVariables(server: McpServer, env: NodeJS.ProcessEnv): McpServer {
  const fill = (_: string, name: string) => {
    const value = env[name];
    if (value !== undefined) return value;
    throw new Problem('unavailable', `it needs the variable ${name}, which is not in Burnish's environment`);
  };
  return JSON.parse(JSON.stringify(server), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(VARIABLE, fill) : value,
  );
}

/** What the servers are given and commands are not: the variables that they name, and credentials that are written out. */
export function secretsOfServers(servers: Record<string, McpServer>, env: NodeJS.ProcessEnv): Secret[] {
  const written = JSON.stringify(servers);
  const common = commandEnvironment(env);
  const named = Array.from(written.matchAll(VARIABLE), ([, name = '']) => (name in common ? undefined : env[name]));
  const credentials = Object.values(servers)
    .flatMap(({ headers = {} }) => Object.entries(headers))
    .filter(([name, value]) => /authorization$/i.test(name) && !value.includes('${'))
    .map(([, value]) => value.trim().split(' ').at(-1));
  return [...[...named, ...credentials].flatMap(configuredKey), ...secretsIn('servers.json', written)];
}
