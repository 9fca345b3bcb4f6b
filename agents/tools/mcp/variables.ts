import { configuredKey, type Secret, secretsIn } from '../../../config/secrets/known.ts';
import { variablesIn } from '../../../config/variables.ts';
import { commandEnvironment } from '../../../workspace/shell/environment.ts';

/** What MCP servers and models' servers are given and commands are not: the variables that they name, and credentials that are written out. */
export function secretsOfServers(servers: { headers?: Record<string, string> }[], env: NodeJS.ProcessEnv): Secret[] {
  const written = JSON.stringify(servers);
  const common = commandEnvironment(env);
  const named = variablesIn(servers).map((name) => (name in common ? undefined : env[name]));
  const credentials = servers
    .flatMap(({ headers = {} }) => Object.entries(headers))
    .filter(([name, value]) => /authorization$/i.test(name) && !value.includes('${'))
    .map(([, value]) => value.trim().split(' ').at(-1));
  return [...[...named, ...credentials].flatMap(configuredKey), ...secretsIn('servers.json', written)];
}
