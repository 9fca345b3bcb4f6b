import { randomUUID } from 'node:crypto';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CancelledNotificationSchema,
  isInitializeRequest,
  isJSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { createMcpServer, type McpServer } from './server.ts';
import type { Backend } from './tool.ts';

/** The requests under way, by session and id. */
export type Exchanges = Map<string, McpServer>;

const SESSION = 'Mcp-Session-Id';

/**
 * Answers one POST with a server of its own, so that nothing piles up and a restart costs a client nothing.
 * The session id stands for no state: it only tells whose request a cancellation means.
 */
export async function exchange(request: Request, backend: Backend, exchanges: Exchanges): Promise<Response> {
  const message: unknown = await request.json();
  const session = request.headers.get(SESSION);
  const keyOf = (id: RequestId | undefined) => JSON.stringify([session, id]);
  const cancellation = CancelledNotificationSchema.safeParse(message).data;
  if (cancellation) await exchanges.get(keyOf(cancellation.params.requestId))?.server.close();

  const mcp = createMcpServer(backend);
  const key = session && isJSONRPCRequest(message) ? keyOf(message.id) : undefined;
  if (key) exchanges.set(key, mcp);
  const end = async () => {
    if (key && exchanges.get(key) === mcp) exchanges.delete(key);
    await mcp.close();
  };

  const transport = new WebStandardStreamableHTTPServerTransport();
  await mcp.server.connect(transport);
  const { body, status, headers } = await transport.handleRequest(request, { parsedBody: message });
  if (isInitializeRequest(message)) headers.set(SESSION, randomUUID());

  // The copying ends when the answer is whole or the client has gone. No answer can be resumed, so the call ends too.
  const relay = body && new TransformStream();
  const copying = relay ? body.pipeTo(relay.writable) : Promise.resolve();
  copying.then(end, end).catch(console.error);
  return new Response(relay?.readable, { status, headers });
}
