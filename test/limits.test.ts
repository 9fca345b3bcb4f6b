import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { setUp, setUpServer, TOKEN } from './support/burnish.ts';
import { held } from './support/model.ts';

const tooMany = (flag) => ({
  status: 429,
  type: 'application/problem+json',
  body: { detail: expect.stringContaining(flag) },
  headers: expect.toSatisfy((headers) => Number(headers.get('retry-after')) > 0),
});

test('a full queue refuses new requests, also those that come together, and still answers a repeat', async () => {
  const running = held();
  const { serve } = await setUp({ script: { coder: [running.reply] } });
  const api = await serve('--concurrency', '1', '--max-queue', '2');
  const post = (key) =>
    api.send('POST', '/v1/requests', { body: { prompt: 'x' }, headers: { 'Idempotency-Key': key } });
  await api.submit();
  await running.reached;

  const keys = ['a', 'b', 'c', 'd', 'e', 'f'];
  const answers = await Promise.all(keys.map(post));
  expect(answers.filter(({ status }) => status !== 202)).toMatchObject(Array(4).fill(tooMany('--max-queue')));
  const taken = answers.findIndex(({ status }) => status === 202);
  const { id } = answers[taken].body;
  expect(await post(keys[taken])).toMatchObject({ status: 202, body: { id } });

  await api.post(`/v1/requests/${id}/cancel`);
  expect([(await post('g')).status, (await post('h')).status]).toEqual([202, 429]);
});

test('the rate limit counts the POSTs that bring the token, and never stops a read or a cancellation', async () => {
  const { serve } = await setUp({ script: { coder: [held().reply] } });
  const api = await serve('--rate-limit', '1');
  const stranger = await api.send('POST', '/v1/requests', { body: {}, headers: { authorization: 'Bearer guess' } });
  expect(stranger.status).toBe(401);

  const id = await api.submit();
  for (const route of ['/v1/requests', `/v1/requests/${id}/messages`, '/v1/review']) {
    expect(await api.post(route, {})).toMatchObject(tooMany('--rate-limit'));
  }
  expect((await api.get('/v1/requests')).items).toHaveLength(1);
  expect((await api.post(`/v1/requests/${id}/cancel`)).status).toBe(202);
  const { paths } = await api.get('/openapi.json');
  expect(paths['/v1/requests'].post.responses[429].headers).toHaveProperty('Retry-After');
});

test('a body over the limit is refused before it has ended, whether its length is declared or not', async () => {
  const { api } = await setUpServer();
  const limit = 2 * 1024 * 1024;
  async function statusOf(start, headers) {
    const upload = request(`${api.url}/v1/requests`, {
      method: 'POST',
      headers: { authorization: `Bearer ${TOKEN}`, ...headers },
    });
    upload.write(start);
    const [response] = await once(upload, 'response');
    upload.on('error', () => {}).destroy();
    return response.statusCode;
  }

  expect(await statusOf('{', { 'content-length': limit + 1 })).toBe(413);
  expect(await statusOf(' '.repeat(limit + 1))).toBe(413);
  expect((await api.post('/v1/requests', '{}'.padEnd(limit))).body.detail).toMatch(/prompt: is missing/);
});
