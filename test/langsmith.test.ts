import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { KEY } from './support/model.ts';
import { attempts } from './support/sample.ts';

/** Runs one request with LangSmith's own switch on, and gives what a LangSmith on loopback was sent. */
async function uploadsOf(BURNISH_LANGSMITH) {
  const uploads = [];
  const server = createServer(async (request, response) => {
    // The server under test may be ended in the middle of an upload.
    uploads.push(await text(request).catch(() => ''));
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  const env = {
    BURNISH_LANGSMITH,
    LANGSMITH_TRACING: 'true',
    LANGSMITH_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    LANGSMITH_API_KEY: 'langsmith-key-1234',
  };
  const { api } = await setUpServer({ script: { coder: [{ say: 'Here it comes.', ...attempts.clean }] }, env });
  expect((await api.run()).status).toBe('succeeded');
  return () => uploads.join('\n');
}

test('model calls are traced to LangSmith with BURNISH_LANGSMITH, and nothing is uploaded without it', async () => {
  const without = await uploadsOf('');
  const uploads = await uploadsOf('true');

  await expect.poll(uploads, { timeout: 60_000 }).toContain('Here it comes.');
  expect(uploads()).toContain('"run_type":"llm"');
  expect(uploads()).toContain('"input_tokens":1000');
  expect(uploads()).not.toContain(KEY);
  expect(without()).toBe('');
});
