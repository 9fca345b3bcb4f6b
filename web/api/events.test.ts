import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { follow } from './events.ts';

const sse = (id, event) => `data: ${JSON.stringify({ ...event, at: 'now' })}\nid: ${id}\n\n`;
const said = (id) => sse(id, { type: 'said', text: 'é' });
const status = (id, name) => sse(id, { type: 'status', status: name });

/** Follows a server that gives each connection the next of `answers`, and stops at the one after the last. */
async function followThrough(answers) {
  const seen = { askedAfter: [], ids: [], connections: [] };
  const leaving = new AbortController();
  const server = createServer((request, response) => {
    seen.askedAfter.push(Number(request.headers['last-event-id']));
    (answers.shift() ?? (() => leaving.abort()))(response, seen);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  await follow({
    open: (call) => fetch(`http://127.0.0.1:${server.address().port}`, call),
    cursor: { lastEventId: 0, hasStopped: false },
    signal: leaving.signal,
    onEvent: ({ id }) => seen.ids.push(id),
    onConnection: (next) => next !== seen.connections.at(-1) && seen.connections.push(next),
    waits: { silenceMs: 1000, firstRetryMs: 1, longestRetryMs: 1, restMs: 1 },
  });
  return seen;
}

test('a connection that is cut in an event, dropped, or silent is taken up after the last whole event', async () => {
  const { askedAfter, ids, connections } = await followThrough([
    (response) => response.end(status(1, 'running') + said(2).slice(0, -1)),
    (response) => response.destroy(),
    (response) => response.write(said(2)),
    (response) => response.end(said(3) + status(4, 'succeeded')),
  ]);
  expect(askedAfter).toEqual([0, 1, 1, 2, 4]);
  expect(ids).toEqual([1, 2, 3, 4]);
  expect(connections).toEqual(['live', 'reconnecting', 'live', 'reconnecting', 'live', 'resting']);
});

test('a stopped run is asked after until someone continues it', async () => {
  const { ids, connections } = await followThrough([
    (response) => response.end(status(1, 'failed')),
    (response) => response.end(),
    (response) => response.end(status(2, 'queued') + status(3, 'cancelled')),
  ]);
  expect(ids).toEqual([1, 2, 3]);
  expect(connections).toEqual(['live', 'resting']);
});
