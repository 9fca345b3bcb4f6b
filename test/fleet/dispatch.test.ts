import { expect, test } from 'vitest';
import { burnish } from '../support/burnish.ts';
import { call, held, write } from '../support/model.ts';
import { attempts } from '../support/sample.ts';
import { fixes, setUpSuite } from '../support/suite.ts';
import { eventually, setUpFleet } from './support.ts';

const NO_MODEL = { OPENAI_BASE_URL: 'nowhere' };
const waiting = async ({ api }) => (await api.get('/v1/workers')).queue.reduce((sum, row) => sum + row.waiting, 0);

test("a person's request goes before a grading that has waited longer", async () => {
  const [first, second] = [held(attempts.clean), held(attempts.clean)];
  const fleet = await setUpFleet({ base: setUpSuite, script: { coder: [first.reply, second.reply] } });
  await fleet.worker({ args: ['--concurrency', '1'] });
  await fleet.api.submit();
  await first.reached;
  const diff = fleet.repo.git('diff', 'HEAD~', 'HEAD', '--', 'src');
  const graded = fleet.api.post('/v1/score', { task: 'task-1', diff });
  await eventually(() => waiting(fleet)).toBe(1);
  await fleet.api.submit();
  await eventually(async () =>
    (await fleet.redis.client.keys('*:job-*')).filter((key) => !key.endsWith(':lock')),
  ).toHaveLength(3);
  first.open();

  await second.reached;
  expect((await fleet.api.get('/v1/workers')).queue).toContainEqual(
    expect.objectContaining({ kind: 'grading', waiting: 1 }),
  );
  second.open();
  expect((await graded).body.reward).toBe(1);
});

test('episodes need no model and hold no slot, stay on their worker through an emptied Redis, and end with it', async () => {
  const fleet = await setUpFleet({ base: setUpSuite, script: { coder: [attempts.clean] } });
  const { api } = fleet;
  const open = () => api.post('/v1/episodes', { task: 'task-1' });
  const step = (id, { calls }) =>
    api.post(`/v1/episodes/${id}/step`, { calls: calls.map(({ name, args }) => ({ name, arguments: args })) });
  expect(await open()).toMatchObject({ status: 503, body: { detail: expect.stringContaining('burnish worker') } });

  const trainers = await fleet.worker({ args: ['--concurrency', '1'], env: NO_MODEL });
  const run = await api.submit();
  const [kept, lost] = (await Promise.all([open(), open()])).map(({ body }) => body.id);
  await step(kept, write('NOTES.md', 'Written before'));
  await fleet.redis.client.flushall();
  expect((await api.get(`/v1/requests/${run}`)).status).toBe('queued');
  await fleet.worker();
  expect((await api.settled(run)).status).toBe('succeeded');

  const { body } = await step(kept, call('read_range', { path: 'NOTES.md' }));
  expect(body.results[0].content).toContain('Written before');
  expect((await step(kept, fixes.right)).body).toMatchObject({ done: true, reward: 1 });
  await trainers.kill('SIGKILL');
  expect(await step(lost, fixes.right)).toMatchObject({
    status: 404,
    body: { detail: expect.stringContaining('has gone') },
  });
});

test('a coordinator with no key still runs an experiment, and refuses a command that asks for another model', async () => {
  const settings = { profiles: { terse: { prompt: 'Be terse.' } } };
  const fleet = await setUpFleet({ settings, env: { OPENAI_BASE_URL: '', BURNISH_MODEL: 'openai:gpt-4.1' } });
  const { cwd, env } = fleet.place;
  expect(await burnish(['experiment', 'start', 'terse'], { cwd, env })).toMatchObject({ code: 0 });
  expect((await fleet.api.get(`/v1/requests/${await fleet.api.submit()}`)).experiment).not.toBe(null);

  const other = await burnish(['run', 'Add it'], { cwd, env: { ...env, BURNISH_MODEL: 'openai:other' } });
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining('BURNISH_MODEL is not as the coordinator') });
});
