import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { Problem } from '../../config/problem.ts';

const VARIABLE = /\$\{(\w+)\}/g;

/** `checks.env` with each `${NAME}` filled in from `known`. */
export function expandVariables(written: Record<string, string>, known: NodeJS.ProcessEnv): Record<string, string> {
  const expand = (key: string, value: string) =>
    value.replace(VARIABLE, (_, name: string) => {
      const found = known[name];
      if (found !== undefined) return found;
      throw new Problem(
        'unavailable',
        `checks.env.${key} needs the variable ${name}. Set it in Burnish's environment.`,
      );
    });
  return Object.fromEntries(Object.entries(written).map(([key, value]) => [key, expand(key, value)]));
}

/** `checks.env` as far as it is known before a run: a variable that is not set stays as it is written. */
export function withVariablesFilled(written: Record<string, string>, known: NodeJS.ProcessEnv): Record<string, string> {
  const fill = (value: string) => value.replace(VARIABLE, (whole, name: string) => known[name] ?? whole);
  return Object.fromEntries(Object.entries(written).map(([key, value]) => [key, fill(value)]));
}

/** For a service that has to share the machine's loopback with other runs. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
