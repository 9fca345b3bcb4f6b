import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { createScrub } from '../../../config/secrets/scrub.ts';
import { scratch } from '../../../test/support/repository.ts';
import { folderWith } from '../../../test/support/unit.ts';
import { openEmbedder } from './open.ts';

const KEY = 'test-key-4f9a1c07d2';
const env = { EMBED_KEY: KEY, OPENAI_API_KEY: 'hosted-key-77c1e0b3' };
const options = { env, home: '', scrub: createScrub(env) };
beforeEach(() => {
  options.home = scratch();
});

/** Counts the letters a, b, c… and never gives unit length. */
function letterCounts(text: string, dimensions: number): number[] {
  return Array.from({ length: dimensions }, (_, i) => text.split(String.fromCharCode(97 + i)).length - 1 + 1e-6);
}

/** An embeddings server that answers in reverse order. `reply` may return an answer to give instead. */
async function embeddingServer() {
  const state = { dimensions: 8, requests: [], reply: (_input: string[]) => undefined };
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    state.requests.push({ url: incoming.url, key: incoming.headers.authorization, body });
    const data = body.input.map((text, index) => ({ index, embedding: letterCounts(text, state.dimensions) }));
    const answer = (await state.reply(body.input)) ?? { body: { data: data.reverse() } };
    response.writeHead(answer.status ?? 200, answer.headers).end(JSON.stringify(answer.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(state, {
    open: (more = {}) => openEmbedder({ name: 'letters', baseUrl, ...more }, options),
    /** The inputs of each request after the probe. */
    batches: (): string[][] => state.requests.slice(1).map(({ body }) => body.input),
  });
}

const refusal = (status: number, message: string, headers = {}) => ({ status, headers, body: { error: { message } } });
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 2));

describe('an embedder behind a server', () => {
  it('gives unit vectors in the order of the texts', async () => {
    const embedder = await (await embeddingServer()).open();
    const vectors = await embedder.embed(['aaabbbb', 'bb']);
    expect(vectors.map((vector) => [...vector.slice(0, 2)])).toEqual([near(0.6, 0.8), near(0, 1)]);
  });

  it('asks for floats, and sends only the key named beside the server', async () => {
    const server = await embeddingServer();
    await server.open();
    await server.open({ name: 'openai:letters', apiKeyEnv: 'EMBED_KEY', dimensions: 8 });
    const body = { model: 'letters', encoding_format: 'float', input: ['probe'] };
    expect(server.requests).toEqual([
      { url: '/v1/embeddings', key: 'Bearer none', body },
      { url: '/v1/embeddings', key: `Bearer ${KEY}`, body: { ...body, dimensions: 8 } },
    ]);
  });

  it('notices a model that changes its dimensions under the same name', async () => {
    const server = await embeddingServer();
    const before = await server.open();
    server.dimensions = 16;
    expect(before).toMatchObject({ id: 'openai:letters', dimensions: 8 });
    expect(await server.open()).toMatchObject({ id: 'openai:letters', dimensions: 16 });
    await expect(before.embed(['a'])).rejects.toThrow('8 dimensions and now gives 16');
    await expect(server.open({ dimensions: 8 })).rejects.toThrow('not the 8 asked for');
  });

  it('sends 32 pieces a request, no blank one, and nothing for no texts', async () => {
    const server = await embeddingServer();
    const embedder = await server.open();
    expect(await embedder.embed([])).toEqual([]);
    expect(await embedder.embed(['', ' \n', `a${' '.repeat(5000)}`, ...Array(30).fill('a')])).toHaveLength(33);
    expect(server.batches().map((batch) => batch.length)).toEqual([32, 1]);
    expect(
      server
        .batches()
        .flat()
        .filter((piece) => !piece.trim()),
    ).toEqual([]);
  });

  it.each([
    ['letters', 1500],
    ['text-embedding-3-large', 8000],
  ])('cuts a text for %s past %i bytes, and averages the pieces', async (name, bytes) => {
    const server = await embeddingServer();
    const embedder = await server.open({ name });
    const fitting = 'a'.repeat(bytes / 2) + 'b'.repeat(bytes / 2);
    const [, vector] = await embedder.embed([fitting, `${fitting}b`]);
    expect(server.batches()[0].map((piece) => piece.length)).toEqual([bytes, bytes / 2, bytes / 2 + 1]);
    expect([...vector.slice(0, 2)]).toEqual(near(Math.SQRT1_2, Math.SQRT1_2));
  });

  it('cuts between lines, never inside a character, and loses nothing', async () => {
    const server = await embeddingServer();
    const embedder = await server.open();
    const [code, emoji] = ['const a = b + c;\n'.repeat(501), '🎉'.repeat(1001)];
    await embedder.embed([code, emoji]);
    const pieces = server.batches().flat();
    expect(pieces.join('')).toBe(code + emoji);
    expect(pieces.filter((piece) => !/^(const.*\n|(🎉)+)$/s.test(piece))).toEqual([]);
  });

  it('scrubs a secret that lies where the text is cut', async () => {
    const server = await embeddingServer();
    await (await server.open()).embed([`${'.'.repeat(1000)}${KEY}${'.'.repeat(1000)}`]);
    expect(server.batches().flat().join('').replaceAll('.', '')).toBe('[redacted]');
  });

  it.each([
    [400, "This model's maximum context length is 64 tokens"],
    [413, 'Payload Too Large'],
    [500, 'input is too large to process. increase the physical batch size'],
  ])('cuts further when the server answers %i: %s', async (status, message) => {
    const server = await embeddingServer();
    const embedder = await server.open();
    server.reply = (input) => (input.some((text) => text.length > 200) ? refusal(status, message) : undefined);
    const vectors = await embedder.embed(['a', 'a'.repeat(400) + 'b'.repeat(400), 'b']);
    const expected = [near(1, 0), near(Math.SQRT1_2, Math.SQRT1_2), near(0, 1)];
    expect(vectors.map((vector) => [...vector.slice(0, 2)])).toEqual(expected);

    server.reply = () => refusal(status, message);
    await expect(embedder.embed(['a'.repeat(800)])).rejects.toThrow('finds the text too long');
  });

  it('tries again when the server is busy', async () => {
    const server = await embeddingServer();
    const refusals = [429, 503].map((status) => refusal(status, 'Busy', { 'retry-after-ms': '1' }));
    server.reply = () => refusals.shift();
    expect((await server.open()).dimensions).toBe(8);
    expect(server.requests).toHaveLength(3);
  });

  it.each([
    [refusal(401, `Incorrect key ${KEY}`), /refused the key.*\[redacted\].*Check EMBED_KEY/],
    [refusal(404, 'No such model'), /does not know letters/],
    [refusal(400, 'Not supported'), /Check that letters is an embedding model/],
    [{ body: { data: [{ index: 0, embedding: 'AAAA' }] } }, /as an embeddings API does \(it sent no list of vectors/],
    [{ body: { data: [] } }, /0 vectors for 1 texts/],
    [{ body: { data: [{ index: 1, embedding: [1] }] } }, /numbered wrongly/],
    [{ body: { data: [{ index: 0, embedding: Array(8).fill(0) }] } }, /no direction/],
  ])('explains the answer %j', async (answer, message) => {
    const server = await embeddingServer();
    const embedder = await server.open({ apiKeyEnv: 'EMBED_KEY' });
    server.reply = () => answer;
    await expect(embedder.embed(['a'])).rejects.toThrow(message);
  });

  it('stops waiting for the server when aborted', async () => {
    const server = await embeddingServer();
    const embedder = await server.open();
    const controller = new AbortController();
    server.reply = () => new Promise(() => controller.abort(new Error('Cancelled')));
    await expect(embedder.embed(['a'], controller.signal)).rejects.toThrow(/^Cancelled$/);
  });
});

describe('a setting that cannot work', () => {
  it.each([
    [{ name: 'anthropic:claude' }, 'Anthropic has no embedding models'],
    [{ name: 'nomic-embed-text:latest' }, 'names no provider. Write builtin'],
    [{ name: 'onnx:' }, 'names no model'],
    [{ name: 'onnx:../model' }, 'the full path of a folder'],
    [{ name: 'onnx:a/b', apiKeyEnv: 'EMBED_KEY' }, 'Remove its baseUrl and apiKeyEnv'],
  ])('%j is refused with the remedy', async (setting, message) => {
    await expect(openEmbedder(setting, options)).rejects.toThrow(message);
  });

  it('gives the install command when the ONNX runtime is missing or broken', async () => {
    const missing = await folderWith();
    await expect(openEmbedder({ name: `onnx:${missing}` }, { ...options, home: missing })).rejects.toThrow(
      `Install it with: npm install --prefix '${missing}/onnx'`,
    );
    const broken = await folderWith({ 'onnx/node_modules/@huggingface/transformers/index.js': 'throw Error("Torn")' });
    await expect(openEmbedder({ name: `onnx:${broken}` }, { ...options, home: broken })).rejects.toThrow(
      /does not load \(Torn\).*npm install/,
    );
  });
});
