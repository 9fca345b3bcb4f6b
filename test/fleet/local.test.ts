import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { burnish, setUp, start, TOKEN } from '../support/burnish.ts';
import { held } from '../support/model.ts';
import { isRunning, processesWith } from '../support/processes.ts';
import { scratch } from '../support/repository.ts';
import { attempts } from '../support/sample.ts';
import { eventually } from './support.ts';

async function startLocalFleet(script) {
  const temporary = scratch();
  const world = await setUp({ script, env: { TMPDIR: temporary } });
  const { child, exited } = start(['fleet', '--port', '0', '--json'], world.place);
  const { url, workers } = JSON.parse((await once(child.stdout, 'data'))[0]);
  const send = async (route, options) =>
    (await fetch(url + route, { ...options, headers: { authorization: `Bearer ${TOKEN}` } })).json();
  const left = () => [
    ...workers.filter(({ pid }) => isRunning(pid)),
    ...processesWith(temporary),
    ...processesWith(url),
    ...readdirSync(temporary).filter((name) => name.startsWith('burnish-')),
  ];
  return { ...world, child, exited, send, left };
}

test('one command starts Redis, a coordinator and workers, and SIGTERM lets their run finish', async () => {
  const gate = held(attempts.clean);
  const { cli, child, exited, send, left } = await startLocalFleet({ coder: [gate.reply] });
  const { id } = await send('/v1/requests', { method: 'POST', body: '{"prompt": "Add profileUrl"}' });
  await gate.reached;
  const { items } = await send('/v1/workers');
  expect(items.map(({ name }) => name)).toEqual(['worker-1', 'worker-2']);
  expect(items.flatMap(({ jobs }) => jobs)).toMatchObject([{ runId: id }]);
  expect((await cli('tokens', '--json')).json.items).toMatchObject([{ name: items[0].token, scopes: ['worker'] }]);

  child.kill('SIGTERM');
  await eventually(async () => (await send('/v1/workers')).items.map(({ state }) => state)).toEqual(['draining']);
  gate.open();
  expect((await exited)[0]).toBe(0);
  await eventually(left).toEqual([]);
  expect((await cli('show', id, '--json')).json.status).toBe('succeeded');
  expect((await cli('tokens', '--json')).json.items).toEqual([]);
});

test.each(['SIGINT', 'SIGKILL'])('%s in the middle of a run leaves nothing of the fleet', async (signal) => {
  const gate = held(attempts.clean);
  const { child, send, left } = await startLocalFleet({ coder: [gate.reply] });
  await send('/v1/requests', { method: 'POST', body: '{"prompt": "Add profileUrl"}' });
  await gate.reached;
  expect(left().length).toBeGreaterThan(3);
  child.kill(signal);
  await eventually(left).toEqual([]);
});

test('without a Redis that it can use, it gives the remedy', async () => {
  const { place } = await setUp();
  const withEnv = (env) => burnish(['fleet', '--port', '0'], { ...place, env: { ...place.env, ...env } });
  expect(await withEnv({ PATH: scratch() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs valkey-server or redis-server'),
  });
  expect(await withEnv({ BURNISH_REDIS_URL: `unix://${scratch()}/none` })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Start it, or correct BURNISH_REDIS_URL'),
  });
});
