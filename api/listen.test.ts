import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Hono } from 'hono';
import { expect, onTestFinished, test } from 'vitest';
import { limitBody, readJson } from './guards.ts';
import { listen } from './listen.ts';

test.each([
  ['no body and no length, as from `curl -X POST`', '\r\n', '{}'],
  ['a body in chunks', 'Transfer-Encoding: chunked\r\n\r\n4\r\n{"a"\r\n3\r\n:1}\r\n0\r\n\r\n', '{"a":1}'],
])('a POST may have %s', async (_, rest, echo) => {
  const app = new Hono().post('/', limitBody, readJson, async (c) => c.json(await c.req.json()));
  const { url, close } = await listen(app.fetch, { hostname: '127.0.0.1', port: 0 });
  onTestFinished(close);

  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  socket.write(`POST / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n${rest}`);

  const answer = await text(socket);
  expect(answer).toMatch(/^HTTP\/1.1 200/);
  expect(answer).toContain(echo);
});
