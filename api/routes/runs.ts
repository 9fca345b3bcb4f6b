import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { listRepositories } from '../../app/repositories.ts';
import { getAttemptDiff, getAttemptDuplicates, getDiff, getOverview } from '../../app/runs/changes.ts';
import { followRun, getRun, getTrace, listRuns } from '../../app/runs/read.ts';
import { cancelRun, sendMessage, submitRequest } from '../../app/runs/requests.ts';
import { getCaller } from '../../app/tokens.ts';
import { FeatureRequest, UserMessage } from '../../features/requests/shapes.ts';
import { type NumberedEvent, RunEvent } from '../../shapes/event.ts';
import { route, sendQueued } from '../route.ts';

/** Proxies drop a connection that stays silent, as one does during a long check. */
const KEEP_ALIVE_MS = 15_000;

const PATCH = { description: 'A patch for `git apply`', content: { 'text/x-diff': { schema: z.string() } } };

export const runRoutes = [
  route('GET /v1/caller', getCaller, {
    scope: 'read',
    summary: 'Get the name of the token that is sent',
    returns: 'The name, and its scopes with all that they include',
  }),
  route('GET /v1/repositories', listRepositories, {
    scope: 'read',
    summary: 'List the repositories that this server works on',
    returns: 'All of them',
  }),
  route('POST /v1/requests', submitRequest, {
    scope: 'submit',
    summary: 'Queue a feature request',
    body: 'What to build',
    bodySchema: FeatureRequest,
    headers: { idempotencyKey: 'idempotency-key' },
    status: 202,
    returns: 'The queued run',
    problems: ['conflict', 'too-large', 'too-many', 'unavailable'],
    send: sendQueued,
  }),
  route('GET /v1/requests', listRuns, { scope: 'read', summary: 'List runs, newest first', returns: 'One page' }),
  route('GET /v1/requests/{id}', getRun, { scope: 'read', summary: 'Get a run', returns: 'The run' }),
  route('POST /v1/requests/{id}/messages', sendMessage, {
    scope: 'submit',
    summary: 'Answer a question, steer a run, or continue one that has stopped or finished',
    body: 'What to tell the Coder',
    bodySchema: UserMessage,
    headers: { idempotencyKey: 'idempotency-key' },
    status: 202,
    returns: 'The run, under way',
    problems: ['conflict', 'too-large', 'too-many', 'unavailable'],
  }),
  route('POST /v1/requests/{id}/cancel', cancelRun, {
    scope: 'submit',
    summary: 'Stop a run and keep its work',
    status: 202,
    returns: 'The run; a running one stops shortly after',
    problems: ['conflict', 'unavailable'],
  }),
  route('GET /v1/requests/{id}/events', followRun, {
    scope: 'read',
    summary: "Follow a run's events until it stops",
    headers: { after: 'last-event-id' },
    returns: {
      description: 'Server-sent events; each also has its time as `at`',
      content: { 'text/event-stream': { schema: RunEvent } },
    },
    problems: ['invalid'],
    send: sendEvents,
  }),
  route('GET /v1/requests/{id}/diff', getDiff, {
    scope: 'read',
    summary: 'Get the patch from the base to the newest work',
    returns: PATCH,
    problems: ['conflict'],
    send: sendPatch,
  }),
  route('GET /v1/requests/{id}/overview', getOverview, {
    scope: 'read',
    summary: "Get a run's changed files, and how far its events have come",
    returns: 'The overview',
  }),
  route('GET /v1/requests/{id}/trace', getTrace, {
    scope: 'read',
    summary: "Get a run's model calls, tool calls and checks",
    returns: 'In the order in which they ended',
  }),
  route('GET /v1/requests/{id}/attempts/{number}/diff', getAttemptDiff, {
    scope: 'read',
    summary: "Get the patch from an attempt's parent to its commit",
    returns: PATCH,
    problems: ['invalid', 'conflict'],
    send: sendPatch,
  }),
  route('GET /v1/requests/{id}/attempts/{number}/duplicates', getAttemptDuplicates, {
    scope: 'read',
    summary: "Get the code of an attempt's duplicates and of their originals",
    returns: 'Those that stand come first',
    problems: ['invalid'],
  }),
];

function sendPatch(c: Context, patch: Buffer): Response {
  return c.body(new Uint8Array(patch), 200, { 'Content-Type': 'text/x-diff; charset=utf-8' });
}

function sendEvents(c: Context, batches: AsyncIterable<NumberedEvent[]>): Response {
  return streamSSE(c, async (stream) => {
    const keepAlive = setInterval(() => stream.write(': keep-alive\n\n'), KEEP_ALIVE_MS);
    try {
      for await (const batch of batches) await stream.write(batch.map(toServerSentEvent).join(''));
    } finally {
      clearInterval(keepAlive);
    }
  });
}

/** Hono would write each event by itself, which for a long run's history takes a second. JSON holds no line break. */
function toServerSentEvent({ id, at, event }: NumberedEvent): string {
  return `event: ${event.type}\ndata: ${JSON.stringify({ ...event, at })}\nid: ${id}\n\n`;
}
