import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workFolder } from './support/burnish.ts';
import { call, finish, together } from './support/model.ts';
import { teach } from './support/project.ts';
import { fixes, setUpSuite } from './support/suite.ts';

const read = (file) => call('read_range', { path: file });
const RULE = '---\nglobs: src/**\n---\nName every export after a verb.\n';

/** A server with no model and no key. */
async function trainerOf({ place, serve, home }) {
  for (const name of ['BURNISH_MODEL', 'OPENAI_API_KEY', 'ANTHROPIC_API_KEY']) delete place.env[name];
  const api = await serve();
  const open = (body = {}) => api.post('/v1/episodes', { task: 'task-1', ...body });
  const send = (id, { calls }) =>
    api.post(`/v1/episodes/${id}/step`, { calls: calls.map(({ name, args }) => ({ name, arguments: args })) });
  return {
    api,
    open,
    send,
    start: async () => (await open()).body.id,
    step: async (id, reply) => (await send(id, reply)).body,
    leftovers: () => ['copies', 'worktrees'].flatMap((folder) => readdirSync(workFolder(home, folder))),
  };
}

test("an episode is a trial with the trainer as its model, and ends in the task's reward", async () => {
  const world = await setUpSuite({ script: { coder: [fixes.right] }, files: { '.cursor/rules/verbs.mdc': RULE } });
  await teach(await world.open(), 'A title in capitals needs shout, late lesson');
  await world.cli('eval', 'run');
  const { api, open, send, start, step, leftovers } = await trainerOf(world);

  const runs = await api.get('/v1/requests');
  const { status, body: first } = await open();
  const [{ body: trial }] = world.model.requests.coder;
  expect(status).toBe(201);
  expect(first).toEqual({ id: first.id, messages: trial.messages, tools: trial.tools });
  expect(JSON.stringify(first)).not.toContain('late lesson');
  expect((await open({ model: 'Qwen/Qwen3-4B' })).body.messages[0].content).toContain('through the tool interface');

  const bad = [call('no_such_tool'), call('grep', '{"pattern'), call('subagent', { task: 'Look' }), finish()];
  const tried = await step(first.id, together(...bad, read('src/slug.js')));
  expect(tried).toMatchObject({ done: false, reward: null });
  expect(tried.results.map(({ content }) => content)).toEqual([
    expect.stringContaining('There is no tool called'),
    expect.stringContaining('not valid JSON'),
    expect.stringContaining('No helper is there'),
    expect.stringContaining('Nothing has changed'),
    expect.stringMatching(/slugify.*after a verb/s),
  ]);

  const second = await start();
  const [right, again, wrong] = await Promise.all([
    step(first.id, fixes.right),
    step(first.id, fixes.right),
    step(second, fixes.wrong),
  ]);
  expect(right).toMatchObject({ done: true, reward: 1, score: { result: 'solved' } });
  expect(again).toEqual(right);
  expect(wrong).toMatchObject({ done: true, score: { result: 'unsolved' } });
  expect((await send(first.id, read('src/slug.js'))).status).toBe(409);
  expect(await api.get('/v1/requests')).toEqual(runs);

  expect((await open({ task: 'nothing' })).status).toBe(404);
  await api.kill('SIGTERM');
  expect(leftovers()).toEqual([]);
});

test('episodes have limits, expire, and leave nothing behind', async () => {
  const world = await setUpSuite({ settings: { limits: { steps: 2 }, episodes: { mostOpen: 2 } } });
  const { api, open, send, start, step, leftovers } = await trainerOf(world);
  const [limited, deleted] = [await start(), await start()];

  const refused = await open();
  expect([refused.status, refused.body.detail]).toEqual([429, expect.stringContaining('episodes.mostOpen')]);
  expect(Number(refused.headers.get('retry-after'))).toBeLessThanOrEqual(60);

  await step(limited, { calls: fixes.right.calls.slice(0, 1) });
  expect(await step(limited, read('src/slug.js'))).toMatchObject({
    results: [{ content: expect.stringContaining('shout') }],
    done: true,
    reward: -0.75,
    score: { reason: expect.stringContaining('limits.steps') },
  });

  const slow = send(deleted, call('run', { command: 'touch begun; sleep 600' }));
  const hasBegun = () => readdirSync(workFolder(world.home), { recursive: true }).join().includes('begun');
  await expect.poll(hasBegun, { timeout: 60_000 }).toBe(true);
  expect((await api.send('DELETE', `/v1/episodes/${deleted}`)).body).toEqual({ id: deleted, reward: null });
  expect((await slow).body).toMatchObject({ status: 404, detail: expect.stringContaining('was deleted') });
  await expect.poll(leftovers, { timeout: 60_000 }).toEqual([]);

  await start();
  const { settings } = await world.open();
  world.repo.save({ 'burnish.json': JSON.stringify({ ...settings, episodes: { idleMinutes: 0.001 } }) });
  const idle = await start();
  await expect.poll(() => leftovers().filter((name) => !name.includes('.')).length, { timeout: 60_000 }).toBe(2);
  expect((await step(idle, finish())).detail).toContain('expired');

  await api.kill('SIGKILL');
  await world.serve();
  await expect.poll(leftovers).toEqual([]);
});
