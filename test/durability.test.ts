import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { setUp, setUpServer, totals } from './support/burnish.ts';
import { finish, held, together, write } from './support/model.ts';
import { attempts, PROFILE } from './support/sample.ts';

const EVENTUALLY = { timeout: 60_000 };
const draining = (api) => expect.poll(() => api.send('GET', '/healthz'), EVENTUALLY).toMatchObject({ status: 503 });

test('after SIGTERM the run under way finishes, reads answer, and new work waits for the next start', async () => {
  const first = held(attempts.clean);
  const { serve, model } = await setUp({ script: { coder: [first.reply, attempts.clean] } });
  const api = await serve('--concurrency', '1', '--drain-seconds', '100');
  const [running, queued] = [await api.submit(), await api.submit()];
  await first.reached;
  const followed = api.events(running);
  const exited = api.kill('SIGTERM');
  await draining(api);

  for (const route of ['/v1/requests', `/v1/requests/${queued}/messages`]) {
    const { status, headers } = await api.post(route, {});
    expect([status, headers.get('retry-after')]).toEqual([503, '5']);
  }
  expect((await api.get('/v1/requests')).items.map((run) => run.status)).toEqual(['queued', 'running']);
  first.open();
  expect(await exited).toBe(0);
  expect((await followed).at(-1).status).toBe('succeeded');
  expect(model.requests.coder).toHaveLength(1);
  expect(totals(await (await serve()).settled(queued))).toEqual([1.7]);
});

test('the end of the drain, or a second signal, leaves the run for the next start', async () => {
  const [first, second] = [held(), held()];
  const { serve } = await setUp({ script: { coder: [first.reply, second.reply, attempts.clean] } });
  const hasty = await serve('--drain-seconds', '1');
  const id = await hasty.submit();
  await first.reached;
  expect(await hasty.kill('SIGTERM')).toBe(0);

  const unhurried = await serve('--drain-seconds', '1000');
  await second.reached;
  void unhurried.kill('SIGTERM');
  await draining(unhurried);
  expect(await unhurried.kill('SIGTERM')).toBe(0);

  const api = await serve();
  expect(totals(await api.settled(id))).toEqual([1.7]);
  expect(JSON.stringify(await api.events(id))).not.toContain('died');
});

test("a restart clears git's stale locks, and the worktree of a run at rest once its work is kept", async () => {
  const [first, second] = [held(), held()];
  const coder = [write('kept.txt', 'kept'), first.reply, second.reply, attempts.clean];
  const { api, serve, repo, home } = await setUpServer({ script: { coder } });
  const resting = await api.submit();
  await first.reached;
  const resumed = await api.submit();
  await second.reached;
  await api.kill('SIGKILL');

  const db = new Sqlite(path.join(home, 'burnish.db'));
  db.prepare("UPDATE runs SET status = 'cancelled', owner = NULL WHERE id = ?").run(resting);
  db.close();
  for (const ref of [`burnish/${resting}/work`, `burnish/${resumed}/1`, `heads/burnish/${resumed}`, 'notes/burnish']) {
    const lock = path.join(repo.root, '.git/refs', `${ref}.lock`);
    mkdirSync(path.dirname(lock), { recursive: true });
    writeFileSync(lock, '');
  }

  const restarted = await serve();
  expect(await restarted.settled(resumed)).toMatchObject({ status: 'succeeded', branch: `burnish/${resumed}` });
  expect((await restarted.send('GET', `/v1/requests/${resting}/diff`)).body).toContain('+kept');
  expect(readdirSync(path.join(home, 'worktrees'))).toEqual([]);
});

test('a locked database is reported with its remedy while reads answer, and the run goes on when it is free', async () => {
  const coding = held(attempts.clean);
  const { api, cli, home } = await setUpServer({ script: { coder: [coding.reply, attempts.clean] } });
  const id = await api.submit();
  await coding.reached;
  const db = new Sqlite(path.join(home, 'burnish.db')).exec('BEGIN IMMEDIATE');
  coding.open();

  const remedy = expect.stringMatching(/database is locked\. Close/);
  const refusals = Promise.all([api.post('/v1/requests', { prompt: 'x' }), cli('run', 'x')]);
  expect(await Promise.race([refusals, api.get(`/v1/requests/${id}`)])).toMatchObject({ status: 'running' });
  expect(await refusals).toMatchObject([
    { status: 503, body: { detail: remedy } },
    { code: 2, stderr: remedy },
  ]);
  await expect
    .poll(() => api.get(`/v1/requests/${id}`), EVENTUALLY)
    .toMatchObject({ status: 'running', reason: remedy });

  db.exec('ROLLBACK');
  const run = await api.settled(id);
  expect([run.reason, totals(run)]).toEqual([null, [1.7]]);
  expect(await api.events(id)).toContainEqual(expect.objectContaining({ type: 'warning', text: remedy }));
  expect((await api.get('/v1/requests')).items).toHaveLength(1);
  expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
  db.close();
});

test('two servers on one database do each run once, and lose no note', async () => {
  const coder = () => together(write('src/profile.js', `${PROFILE}// ${Math.random()}\n`), finish());
  const { serve, model, repo, home } = await setUp({ script: { coder } });
  const servers = await Promise.all([serve('--concurrency', '3'), serve('--concurrency', '3')]);
  const runs = await Promise.all([0, 1, 0, 1, 0, 1].map((i) => servers[i].run()));

  expect(runs.map(totals)).toEqual(Array(6).fill([1.7]));
  expect(model.requests.coder).toHaveLength(6);
  expect(repo.git('notes', '--ref=burnish', 'list').split('\n')).toHaveLength(6);
  expect(readdirSync(path.join(home, 'worktrees'))).toEqual([]);
});

test('a server started without its model leaves the queue for one that has it', async () => {
  const hanging = held();
  const { api, serve, place } = await setUpServer({ script: { coder: [hanging.reply, attempts.clean] } });
  const id = await api.submit();
  await hanging.reached;
  await api.kill('SIGKILL');

  const { BURNISH_MODEL } = place.env;
  place.env.BURNISH_MODEL = '';
  await serve();
  place.env.BURNISH_MODEL = BURNISH_MODEL;
  expect((await (await serve()).settled(id)).status).toBe('succeeded');
});
