// The traffic and time of a search in Qdrant, by the number of stored vectors.
// Usage: tsx bench/search/qdrant.ts [COUNT...]. It starts the tests' server, unless QDRANT_URL names one.
import { hash, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { batchesOf } from '../../config/batches.ts';
import { STRUCTURE } from '../../memory/embedders/structure.ts';
import { openVectors } from '../../memory/vectors/open.ts';
import type { VectorSpace } from '../../memory/vectors/vector-store.ts';
import { openStore, type Store } from '../../store/store.ts';
import { startServer } from '../../test/qdrant/start-server.ts';
import type { Repository } from '../../workspace/git/repository.ts';

const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5000, 50_000];
const server = process.env.QDRANT_URL ? undefined : await startServer(path.join(import.meta.dirname, '../..'));
const env = server ? { QDRANT_URL: server.url, QDRANT_API_KEY: server.key } : process.env;
const homes = mkdtempSync(path.join(tmpdir(), 'burnish-bench-'));

const traffic = { requests: 0, bytes: 0 };
const realFetch = fetch;
globalThis.fetch = async (url, init) => {
  const response = await realFetch(url, init);
  traffic.requests += 1;
  traffic.bytes += String(init?.body ?? '').length + (await response.clone().arrayBuffer()).byteLength;
  return response;
};

function randomVector(): Float32Array {
  const values = Array.from({ length: STRUCTURE.dimensions }, () => Math.random() - 0.5);
  const length = Math.hypot(...values);
  return Float32Array.from(values, (value) => value / length);
}

async function measure(count: number) {
  const id = `bench-${randomUUID()}`;
  const [ours, theirs] = [await openStore(path.join(homes, id, 'a')), await openStore(path.join(homes, id, 'b'))];
  const vectorsOf = ({ cache }: Store) => openVectors(cache, { id: 1, name: id } as Repository, env);
  const open = async (machine: Store) => (await vectorsOf(machine)).space({ ...STRUCTURE, id });
  const keys = Array.from({ length: count }, (_, i) => `${hash('sha1', String(i))}.typescript.1`);
  const put = (space: VectorSpace, batch: string[]) =>
    space.put(batch.map((key) => ({ key, vectors: [randomVector()] })));

  /** What the index asks of a space in one search. */
  async function search(when: string, space: VectorSpace) {
    Object.assign(traffic, { requests: 0, bytes: 0 });
    const started = performance.now();
    await space.keys(keys);
    await space.nearest([randomVector()], { among: new Set(keys), limit: 10, minimum: 0 });
    const ms = Math.round(performance.now() - started);
    return { count, when, ms, requests: traffic.requests, kB: Math.round(traffic.bytes / 1000) };
  }

  const warm = await open(ours);
  for (const batch of batchesOf(keys, 1000)) await put(warm, batch);
  const rows = [await search('same process', warm), await search('new process', await open(ours))];
  rows.push(await search("another machine's first", await open(theirs)));
  await put(await open(theirs), ['extra']);
  rows.push(await search('after its indexing', await open(ours)));
  await (await open(theirs)).remove(['extra']);
  rows.push(await search('first after its pruning', await open(ours)), await search('next', await open(ours)));

  for (const machine of [ours, theirs]) {
    await (await vectorsOf(machine)).clear(id);
    machine.close();
  }
  return rows;
}

try {
  for (const count of counts) console.table(await measure(count));
} finally {
  await server?.stop();
  rmSync(homes, { recursive: true, force: true });
}
