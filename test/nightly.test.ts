import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { burnish, setUp } from './support/burnish.ts';
import { call, finish, held, write } from './support/model.ts';
import { scratch } from './support/repository.ts';
import { attempts } from './support/sample.ts';

const JOBS = [
  'index',
  'documents',
  'outcomes',
  'corrections',
  'lessons',
  'triage',
  'tasks',
  'datasets',
  'train',
  'prune',
  'backup',
];
const NIGHTS = '/v1/jobs/nightly';
const jobOf = (night, name) => night.jobs.find((job) => job.name === name);

/** An embedding endpoint on loopback that keeps what it is sent. `before` may hold a request up, or give a status. */
async function embedder() {
  const endpoint = { texts: [], padding: [], before: () => {} };
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    // Whoever opens an embedder sends this one word, to learn the size of its vectors.
    const texts = input.filter((text) => text !== 'probe');
    const status = (texts.length > 0 && (await endpoint.before())) || 200;
    endpoint.texts.push(...input);
    const data = input.map((text, index) => ({
      index,
      embedding: [1, text.length % 7, text.length % 5, ...endpoint.padding],
    }));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const search = { name: 'openai:counting', baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
  return Object.assign(endpoint, { embedders: { search } });
}

test('a night needs no model, goes on after a failure, and embeds nothing when nothing is new', async () => {
  const endpoint = await embedder();
  const { cli, repo } = await setUp({
    files: { 'learnings.md': '- Slugs are lower case.\n- Prices are in cents.\n' },
    settings: { embedders: endpoint.embedders },
    env: { BURNISH_MODEL: undefined },
  });
  endpoint.before = () => 401;
  const failed = await cli('nightly', '--only', 'backup', '--only', 'Index');
  expect(failed.code).toBe(1);
  expect(failed.stdout).toMatch(/Failed: index.*\*\*index\*\* \(failed\).*\*\*backup\*\*: Wrote/s);
  expect(failed.stdout).toContain(readFileSync(/Report: (.*)/.exec(failed.stdout)[1], 'utf8'));

  endpoint.before = () => {};
  const first = await cli('nightly', '--json');
  expect(first).toMatchObject({ code: 0, json: { status: 'succeeded', jobs: JOBS.map((name) => ({ name })) } });
  expect(endpoint.texts.splice(0).join()).toContain('Prices are in cents');
  expect((await cli('nightly')).code).toBe(0);
  expect(endpoint.texts).toEqual([]);

  endpoint.padding = [1];
  repo.save({ 'learnings.md': '- Prices are in cents.\n- Dates are in UTC.\n' });
  expect((await cli('nightly', '--only', 'documents')).stdout).toContain('2 embedded');

  expect(await cli('nightly', '--only', 'bakup')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"backup"?'),
  });
});

test('a scheduled night outlasts a drain and a kill, while the server answers and no other night starts', async () => {
  const endpoint = await embedder();
  const { cli, serve } = await setUp({
    settings: { embedders: endpoint.embedders, nightly: { schedule: '* * * * * *' } },
  });
  for (const [signal, code] of [
    ['SIGTERM', 0],
    ['SIGKILL', null],
  ]) {
    const hanging = held();
    endpoint.before = hanging.reply;
    const api = await serve();
    await hanging.reached;
    expect((await api.get(NIGHTS)).items).toMatchObject([{ status: 'unfinished' }]);
    expect((await api.post(NIGHTS)).status).toBe(409);
    if (signal === 'SIGTERM') expect((await cli('nightly')).code).toBe(2);
    expect(await api.kill(signal)).toBe(code);
  }

  endpoint.before = () => {};
  const api = await serve();
  await expect.poll(async () => (await api.get(NIGHTS)).items.at(-1).status, { timeout: 100_000 }).toBe('succeeded');
  const night = (await api.get(NIGHTS)).items.at(-1);
  expect(night.slot).toMatch(/^\d{4}-\d\d-\d\d$/);
  expect(night.jobs.map((job) => job.starts)).toEqual([2, ...JOBS.slice(1).map(() => 1)]);
});

test('after pruning, the record is whole, runs go on, and the backup restores them', async () => {
  const spoken = { ...attempts.clean, say: 'Here it is.' };
  const coder = [spoken, call('ask_user', { question: 'Which name?' })];
  const { serve, home, place, model } = await setUp({ script: { coder }, settings: { nightly: { keepDays: 0 } } });
  const api = await serve('--no-nightly');
  const finished = await api.run();
  const paused = await api.run();
  expect([finished.status, paused.status]).toEqual(['succeeded', 'needs_human']);
  const record = async () => [await api.get('/v1/requests'), await api.get(`/v1/requests/${finished.id}/trace`)];
  const [before, events] = [await record(), await api.events(finished.id)];

  expect((await api.post(NIGHTS, { only: ['prun'] })).body.detail).toContain('"prune"?');
  const { body: night } = await api.post(NIGHTS, { only: ['prune', 'backup'] });
  expect(jobOf(night, 'prune').counts).toMatchObject({ tokenEvents: 1 });
  expect(jobOf(night, 'prune').counts.checkpoints).toBeGreaterThan(0);
  expect((await api.get(NIGHTS)).items).toEqual([night]);
  expect(await record()).toEqual(before);
  expect(await api.events(finished.id)).toEqual(events.filter((event) => event.type !== 'token'));

  model.scripts.coder.push(attempts.clean, write('NOTES.md', 'Profiles.\n'), finish());
  expect((await api.reply(paused.id, 'profileUrl')).status).toBe('succeeded');
  expect(await api.reply(finished.id, 'Add a note')).toMatchObject({ status: 'succeeded', attempts: [{}, {}] });

  const restored = scratch();
  const [backup] = readdirSync(path.join(home, 'backups'));
  copyFileSync(path.join(home, 'backups', backup), path.join(restored, 'burnish.db'));
  const shown = await burnish(['show', '--json'], { ...place, env: { ...place.env, BURNISH_HOME: restored } });
  expect(shown.json.items).toEqual(before[0].items);
});
