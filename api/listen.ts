import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener, type Http2Bindings, type HttpBindings } from '@hono/node-server';
import { codeOf, messageOf, Problem } from '../config/problem.ts';

export interface Address {
  hostname: string;
  /** Zero takes any free port. */
  port: number;
}

export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** Time for the answers under way, such as the last events of a run that has just ended. */
const CLOSING_GRACE_MS = 250;

/** Node accepts one connection in each turn of its event loop, so a busy server must not have its clients reconnect. */
const KEEP_ALIVE_MS = 65_000;

export async function listen(
  handle: (request: Request, node: HttpBindings | Http2Bindings) => Response | Promise<Response>,
  { hostname, port }: Address,
): Promise<Listening> {
  const listener = getRequestListener((request, node) => handle(copyable(request), node), {
    overrideGlobalObjects: false,
  });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  try {
    await once(server.listen(port, hostname), 'listening');
  } catch (error) {
    const fault = codeOf(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    throw new Problem(
      'unavailable',
      `Cannot listen on ${hostname}:${port}: ${fault}. Choose another with --port or --host.`,
    );
  }

  const host = hostname.includes(':') ? `[${hostname}]` : hostname;
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      const grace = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
      await closed;
      clearTimeout(grace);
    },
  };
}

/**
 * The body limit copies a request of undeclared length, such as `curl -X POST` sends. The adapter's own requests are
 * stand-ins, which `new Request()` throws on.
 */
function copyable(request: Request): Request {
  if (request.headers.has('content-length') || !request.body) return request;
  const { url, method, headers, body, signal } = request;
  return new Request(url, { method, headers, body, signal, duplex: 'half' });
}
