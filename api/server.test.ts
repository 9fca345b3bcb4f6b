import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { times, tool, traces } from '../test/support/traces.ts';
import { startServer } from './server.ts';

async function withHistory() {
  const { add, db, project } = await traces();
  const { store, repository } = await project();
  add(times(2, tool('grep', 'Unknown')));
  const options = { repositories: [repository], token: 'token', hostname: '127.0.0.1', concurrency: 1 };
  return { db, serve: (port) => startServer({ store, env: {} }, { ...options, port }) };
}

test('the port is opened before the history is read', async () => {
  const { db, serve } = await withHistory();
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  onTestFinished(() => void other.close());
  await expect(serve(other.address().port)).rejects.toThrow(/port/i);
  expect(db.$client.prepare('SELECT * FROM run_facts').all()).toEqual([]);
});

test('alerts are counted in the metrics, from zero', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const server = await (await withHistory()).serve(0);
  onTestFinished(server.close);
  await vi.waitFor(async () => {
    const response = await fetch(`${server.url}/metrics`, { headers: { authorization: 'Bearer token' } });
    expect(await response.text()).toMatch(/^burnish_alerts_total.*"rise"} 0\nburnish_alerts_total.*"unknown"} 2$/m);
  }, 10_000);
});
