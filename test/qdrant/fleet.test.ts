// Two machines that share a Qdrant. Each has its own data folder and clone, and knows the repository by one name.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../jobs/project.ts';
import { embedWords } from '../../memory/embedders/words.ts';
import { openMemory } from '../../memory/memory.ts';
import { openStore } from '../../store/store.ts';
import { chunked, pairsOf } from '../support/code.ts';
import { repository, scratch } from '../support/repository.ts';
import { isSearch, watchedServer } from './watched-server.ts';

/** An embeddings server, and the texts that it has been paid for. */
async function paidEmbedder() {
  const texts: string[] = [];
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    texts.push(...input.filter((text) => text !== 'probe'));
    const data = input.map((body, index) => ({ index, embedding: [...embedWords({ body })] }));
    response.end(JSON.stringify({ data }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { texts, setting: { name: 'paid', baseUrl: `http://127.0.0.1:${server.address().port}/v1` } };
}

async function twoMachines(files, settings = {}) {
  const server = watchedServer();
  const env = { QDRANT_URL: server.options.url, QDRANT_API_KEY: server.options.apiKey };
  const name = `/srv/${randomUUID()}`;
  const repo = repository({ ...files, 'burnish.json': JSON.stringify(settings) });
  const from = repo.git('rev-parse', 'HEAD');
  const change = { from, to: repo.commit({ 'src/pages.js': chunked('paginate') }) };
  const clone = scratch();
  repo.git('clone', '--quiet', '.', clone);

  async function machineAt(root, earlierRepositories) {
    const store = await openStore(scratch());
    for (const other of earlierRepositories) await store.repositories.idOf(other);
    const project = await openProject({ store, env }, root);
    const open = () =>
      openMemory({ ...project, repository: { ...project.repository, name, mirror: { home: '/data', hidden: [] } } });
    onTestFinished(async () => {
      await (await open()).clearIndex();
      store.close();
    });
    return open;
  }
  return { server, change, one: await machineAt(repo.root, []), other: await machineAt(clone, ['/another']) };
}

const notes = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`notes/${i}.txt`, `Note ${i}\n`]));

test('what one machine has embedded, the other does not', async () => {
  const { texts, setting } = await paidEmbedder();
  const embedders = { search: setting, duplicates: setting };
  const { one, other, change } = await twoMachines({ 'src/list.js': chunked() }, { embedders });
  const found = await (await one()).review(change);
  expect(pairsOf(found)).toEqual(['paginate=chunk']);
  expect(texts.splice(0).join()).toContain('paginate');

  expect((await (await other()).review(change)).duplicates).toEqual(found.duplicates);
  expect(texts).toEqual([]);
});

test('machines that start together on an empty server share the embedding', async () => {
  const { texts, setting } = await paidEmbedder();
  const { one, other } = await twoMachines(notes(1000), { embedders: { search: setting } });
  await Promise.all([one, other].map(async (open) => (await open()).index.viewOf('HEAD')));
  expect(new Set(texts).size).toBeGreaterThan(1000);
  expect(texts.length).toBeLessThan(1500);
});

test("one machine's rebuilding never makes the other miss a duplicate", async () => {
  const { server, one, other, change } = await twoMachines({ 'src/list.js': chunked() });
  const review = async () => pairsOf(await (await one()).review(change));
  const clear = async () => (await other()).clearIndex();
  expect(await review()).toEqual(['paginate=chunk']);

  await clear();
  expect(await review()).toEqual(['paginate=chunk']);
  server.before(isSearch, clear);
  await expect(review()).rejects.toThrow('lost vectors');
  expect(await review()).toEqual(['paginate=chunk']);
});

test('a search of an indexed tree names none of its files, with or without vectors', async () => {
  const { server, one } = await twoMachines({ 'src/list.js': chunked(), 'empty.txt': '', ...notes(600) });
  await (await one()).index.viewOf('HEAD');
  server.sent.length = 0;
  const results = await (await one()).search({ tree: 'HEAD', query: 'paginate items in groups', limit: 5 });
  expect(JSON.stringify(results)).toContain('src/pages.js');
  expect(server.sent.filter(({ body }) => /[0-9a-f]{40}\.text/.test(body))).toEqual([]);
});
