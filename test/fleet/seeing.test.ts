import { expect, test } from 'vitest';
import { burnish } from '../support/burnish.ts';
import { held } from '../support/model.ts';
import { attempts } from '../support/sample.ts';
import { eventually, setUpFleet } from './support.ts';

test("doctor and the metrics show the workers, their refusals and the queue, and excuse a coordinator's lack of keys", async () => {
  const gate = held(attempts.clean);
  const models = { coder: { name: 'openai:scripted', apiKeyEnv: 'OPENAI_API_KEY' } };
  const fleet = await setUpFleet({ script: { coder: [gate.reply] }, settings: { models }, env: { BURNISH_MODEL: '' } });
  const { api, place, redis, repo } = fleet;
  async function doctor(env = {}) {
    const { code, json, stdout } = await burnish(['doctor', '--json'], { ...place, env: { ...place.env, ...env } });
    const lines = json.findings.map(({ name, status, detail }) => [name, `${status}: ${detail}`]);
    return { code, stdout, ...Object.fromEntries(lines) };
  }
  const metrics = async () => (await api.get('/metrics')).replaceAll(repo.root, 'R').split('\n');

  await fleet.worker({ args: ['--name', 'bare'], env: { PATH: '' } });
  await api.submit();
  await eventually(metrics).toContain('burnish_queue_jobs{repo="R",kind="run",state="waiting"} 1');
  expect(await metrics()).toContain('burnish_worker_slots{repo="R",kind="run"} 0');
  expect(await doctor()).toMatchObject({
    code: 1,
    model: expect.stringMatching(/^fail/),
    redis: expect.stringMatching(/^ok: (Redis|Valkey) \d/),
    workers: expect.stringMatching(/^warn: 0 of 1 .*\nRefused by bare: ./),
    queue: expect.stringMatching(/^warn: 1 run waiting/),
  });

  await fleet.worker({ args: ['--name', 'keyless'], env: { OPENAI_API_KEY: '' } });
  expect(await doctor()).toMatchObject({
    code: 1,
    workers: expect.stringContaining('Runs are refused by keyless: '),
    queue: expect.stringContaining('no worker takes them'),
  });

  await fleet.worker({ args: ['--name', 'able', '--concurrency', '3'] });
  await gate.reached;
  expect(await metrics()).toEqual(
    expect.arrayContaining([
      'burnish_workers{repo="R",state="working"} 2',
      'burnish_workers{repo="R",state="refusing"} 1',
      'burnish_worker_slots{repo="R",kind="run"} 3',
      'burnish_worker_slots{repo="R",kind="episode"} 5',
      'burnish_queue_jobs{repo="R",kind="run",state="waiting"} 0',
      'burnish_queue_jobs{repo="R",kind="run",state="held"} 1',
    ]),
  );
  await redis.client.config('SET', 'maxmemory-policy', 'allkeys-lru');
  expect(await doctor()).toMatchObject({
    code: 0,
    model: expect.stringMatching(/^warn: Workers do the jobs/),
    redis: expect.stringMatching(/^warn: .*allkeys-lru.*noeviction/),
    workers: expect.stringContaining('able has 1 of 3 jobs'),
    queue: 'ok: 0 runs waiting, 1 with workers',
  });

  const { port } = new URL(api.url);
  const mistaken = await doctor({ BURNISH_REDIS_URL: `redis://:q7w8e9r0t1@127.0.0.1:${port}` });
  expect(mistaken).toMatchObject({ code: 1, redis: expect.stringContaining(`fail: Cannot use 127.0.0.1:${port}`) });
  expect(mistaken.stdout).not.toContain('q7w8e9r0t1');

  await api.kill('SIGKILL');
  expect((await fleet.cli('doctor')).stdout).not.toContain('able has');
});
