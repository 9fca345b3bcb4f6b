import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { proxiedFetch } from '../../../config/fetch.ts';
import { messageOf } from '../../../config/problem.ts';
import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { McpServer } from '../../../config/sections/mcp.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { LARGEST_ANSWER, type Link, type OnBreak, TOO_LARGE } from './link.ts';

const GRACE_MS = 1000;

export function httpLink({ url = '', headers }: McpServer, scrub: Scrub, onBreak: OnBreak): Link {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    async fetch(address, init) {
      // Nothing here listens for what a server sends unasked, so that stream is not opened.
      const isListening = init?.method === 'GET' && !new Headers(init.headers).has('last-event-id');
      if (isListening) return new Response(null, { status: 405 });
      return bounded(await proxiedFetch(address, init), () => onBreak(TOO_LARGE));
    },
  });
  // A call whose stream has broken would otherwise wait until its time is up.
  transport.onerror = (error) => onBreak(oneLine(scrub(describe(error)), 400));

  return {
    transport,
    async close() {
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(GRACE_MS, undefined, { ref: false })]);
      await transport.close();
    },
  };
}

function bounded(response: Response, onOverflow: () => void): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= LARGEST_ANSWER) return controller.enqueue(chunk);
      onOverflow();
      controller.terminate();
    },
  });
  return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
}

function describe(error: Error): string {
  if (error instanceof StreamableHTTPError && (error.code ?? 0) > 0) return `HTTP ${error.code}, ${error.message}`;
  return error.cause ? `${error.message} (${messageOf(error.cause)})` : error.message;
}
