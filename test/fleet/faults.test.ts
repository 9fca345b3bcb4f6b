import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { BUILD } from '../../jobs/fleet/protocol.ts';
import { openStore } from '../../store/store.ts';
import { burnish, setUpServer, toolResults, totals } from '../support/burnish.ts';
import { approve, call, finish, held, together, write } from '../support/model.ts';
import { scratch } from '../support/repository.ts';
import { attempts, CHECKS, PROFILE } from '../support/sample.ts';
import { eventually, setUpFleet, startRedis } from './support.ts';

const log = (word) => call('run', { command: `echo ${word} >> log.txt` });
const linesOf = ({ repo }, { branch, work }) => repo.git('show', `${branch ?? work}:log.txt`).split('\n');
const workersOf = async ({ api }) => (await api.get('/v1/workers')).items;

/** A run whose Coder has written one line, and waits for its model on the worker `first`. */
async function halfWay(rest, options = {}) {
  const thinking = held(log('late'));
  const fleet = await setUpFleet({ script: { coder: [log('one'), thinking.reply, ...rest] }, ...options });
  const first = await fleet.worker({ args: ['--name', 'first', '--drain-seconds', '100'] });
  const id = await fleet.api.submit();
  await thinking.reached;
  await eventually(() => toolResults(fleet.home)).toBe(1);
  return { fleet, first, id, thinking };
}

test.each([
  ['is killed', ({ child }) => child.kill('SIGKILL'), () => {}],
  ['is frozen past its lock', ({ child }) => child.kill('SIGSTOP'), ({ child }) => child.kill('SIGCONT')],
  ['reaches only Redis', ({ relay }) => relay.cut(), ({ relay }) => Object.assign(relay, { isCut: false })],
])('when a worker %s, another goes on with its files, and its late writes are refused', async (_, fail, mend) => {
  const resumed = held(log('two'));
  const { fleet, first, id, thinking } = await halfWay([resumed.reply, finish()]);
  await fleet.worker({ args: ['--name', 'second'] });
  fail(first);
  await resumed.reached;
  mend(first);
  thinking.open();
  if (!first.child.signalCode) {
    await eventually(() => workersOf(fleet)).toMatchObject([{ state: 'working', jobs: [] }, { jobs: [{ runId: id }] }]);
    expect(await first.kill('SIGTERM')).toBe(0);
  }
  resumed.open();

  const run = await fleet.api.settled(id);
  expect([linesOf(fleet, run), totals(run)]).toEqual([['one', 'two'], [1.7]]);
  const { requests } = fleet.model;
  expect(requests.coder[2].body).toEqual(requests.coder[1].body);
  expect(JSON.stringify([await fleet.api.get(`/v1/requests/${id}/trace`), requests.coder.at(-1)])).not.toContain(
    'echo late',
  );
});

test('a worker waits out a restart of the coordinator, and asks its model nothing again', async () => {
  const { fleet, first, id, thinking } = await halfWay([finish()]);
  await fleet.api.kill('SIGKILL');
  thinking.open();
  await eventually(first.log).toContain('cannot be reached');
  await fleet.serve();

  expect(linesOf(fleet, await fleet.api.settled(id))).toEqual(['one', 'late']);
  expect(fleet.model.requests.coder).toHaveLength(3);
  fleet.model.scripts.coder.push(attempts.clean);
  expect(totals(await fleet.api.run())).toEqual([1.7]);
});

test('a record that has lost its last writes, as in a power cut, gets no later ones from the same claim', async () => {
  const { fleet, id, thinking } = await halfWay([finish()]);
  await fleet.api.kill('SIGKILL');
  const db = new Sqlite(path.join(fleet.home, 'burnish.db'));
  db.exec(`DELETE FROM messages WHERE id >= (SELECT max(id) FROM messages WHERE body ->> 'role' = 'assistant');
    DELETE FROM saved_files; UPDATE fleet_jobs SET written = 1`);
  db.close();
  fleet.model.scripts.coder.unshift(log('again'));
  thinking.open();
  await fleet.serve();
  expect(linesOf(fleet, await fleet.api.settled(id))).toEqual(['again']);
});

test('calls whose answer is lost are sent again, and stored once', async () => {
  const fleet = await setUpFleet({ script: { coder: [log('one'), attempts.duplicate, attempts.clean] } });
  const usual = await fleet.worker();
  const expected = await fleet.api.events(await fleet.api.submit());
  await usual.kill('SIGINT');

  const { relay } = await fleet.worker();
  const seen = new Set();
  relay.dropsAnswerTo = (data) => {
    const [call] = /\{"first":\d+|"lock":"[^"]+/.exec(data) ?? [];
    return call && !seen.has(call) && seen.add(call) && (seen.size % 4 === 1 || /Verdict|"deliver|"stop"/.test(data));
  };
  fleet.model.scripts.coder.push(log('one'), attempts.duplicate, attempts.clean);
  const events = await fleet.api.events(await fleet.api.submit());
  const outline = (all) => all.map(({ type, node, name, status }) => [type, node, name, status].join()).sort();
  expect(outline(events)).toEqual(outline(expected));
  expect((await fleet.api.get('/v1/rewards')).items).toHaveLength(4);
});

test('an emptied Redis is refilled from the record, and never holds more than ids', async () => {
  const checks = {
    ...CHECKS,
    env: { SHOP_TOKEN: `\${SHOP_TOKEN}` },
    test: `test \${#SHOP_TOKEN} = 18 && ${CHECKS.test}`,
  };
  const options = { settings: { checks }, env: { SHOP_TOKEN: 'b7d1e0c94a5f42e8a3' } };
  const reply = ({ body }) =>
    JSON.stringify(body).includes('echo one') ? together(log('two'), finish()) : attempts.clean;
  const { fleet, first, id } = await halfWay([reply, reply, reply], options);
  const monitor = await fleet.redis.client.monitor();
  const said = [];
  monitor.on('monitor', (_, args) => said.push(args.join(' '))).on('error', () => {});
  const others = [await fleet.api.submit(), await fleet.api.submit()];
  await fleet.redis.client.flushall();

  expect(linesOf(fleet, await fleet.api.settled(id))).toEqual(['one', 'two']);
  for (const other of others) expect(totals(await fleet.api.settled(other))).toEqual([1.7]);
  monitor.disconnect();
  expect(said.join('\n')).toContain('job-');
  expect(said.join('\n')).not.toMatch(/b7d1e0c94a5f42e8a3|profileUrl|burnish_/);
  expect(first.log()).not.toContain('Error');
});

test('on SIGTERM a worker finishes its run and takes no other; with no worker, a run says why it waits', async () => {
  const { fleet, first, id, thinking } = await halfWay([finish()]);
  const exited = first.kill('SIGTERM');
  await eventually(() => workersOf(fleet)).toMatchObject([{ state: 'draining' }]);
  const next = await fleet.api.submit();
  thinking.open();
  expect([(await fleet.api.settled(id)).status, await exited, await workersOf(fleet)]).toEqual(['succeeded', 0, []]);

  const unfit = await fleet.worker({ env: { OPENAI_BASE_URL: 'nowhere' } });
  expect(unfit.repos).toMatchObject([{ refusal: expect.stringContaining('OPENAI_BASE_URL') }]);
  const store = await openStore(fleet.home);
  onTestFinished(store.close);
  const shown = async () => JSON.stringify(await store.events.ofTypes(next, ['warning']));
  await eventually(shown).toMatch(/The run waits.*OPENAI_BASE_URL/);
  fleet.model.scripts.coder.push(attempts.clean);
  await fleet.worker();
  expect((await fleet.api.settled(next)).status).toBe('succeeded');
});

test('a run whose only worker has died can be cancelled, and keeps its work', async () => {
  const { fleet, first, id } = await halfWay([]);
  await first.kill('SIGKILL');
  await fleet.api.post(`/v1/requests/${id}/cancel`);
  const run = await fleet.api.settled(id);
  expect([run.status, linesOf(fleet, run)]).toEqual(['cancelled', ['one']]);
});

test('a run goes on when its server joins a fleet, and when it leaves it', async () => {
  const [alone, joined] = [held(), held()];
  const coder = [
    log('one'),
    alone.reply,
    log('two'),
    joined.reply,
    together(log('three'), write('src/profile.js', PROFILE), finish()),
  ];
  const world = await setUpServer({ script: { coder }, env: { BURNISH_REDIS_URL: ' ' } });
  const id = await world.api.submit();
  await alone.reached;
  await world.api.kill('SIGKILL');

  world.place.env.BURNISH_REDIS_URL = (await startRedis()).url;
  const coordinator = await world.serve();
  await joined.reached;
  await eventually(() => toolResults(world.home)).toBe(2);
  await coordinator.kill('SIGKILL');

  world.place.env.BURNISH_REDIS_URL = ' ';
  expect(linesOf(world, await (await world.serve()).settled(id))).toEqual(['one', 'two', 'three']);
});

test("a worker's token reaches only the job that it holds, and another version or a revoked token is refused", async () => {
  const { fleet, first, id } = await halfWay([]);
  const [{ jobs }] = await workersOf(fleet);
  const { token: other } = (await fleet.cli('tokens', 'create', 'other', '--scope', 'worker', '--json')).json;
  const send = (token, route, body, build = BUILD) =>
    fleet.api.send('POST', route, { body, headers: { authorization: `Bearer ${token}`, 'burnish-build': build } });
  const own = fleet.workerEnv.BURNISH_TOKEN;
  const job = `/fleet/jobs/${jobs[0].id}`;
  const calls = (method, ...args) => ({ first: 1000, calls: [{ method, args }] });

  expect((await send(own, `${job}/1/calls`, calls('switches'))).body).toMatchObject([{ output: { debug: false } }]);
  expect((await send(own, `${job}/0/calls`, calls('switches'))).status).toBe(409);
  expect((await send(other, `${job}/1/calls`, calls('switches'))).status).toBe(409);
  expect((await send(other, `${job}/1/projects/project/info/refs`, {})).status).toBe(409);
  expect((await send(other, `${job}/claim`, { workerId: 'x', queue: 'x', lock: 'x' })).body).toBe(null);
  expect((await send(own, `/v1/requests/${id}/cancel`, {})).status).toBe(403);
  const stray = await send(own, `${job}/1/calls`, calls('keepCommit', 'refs/burnish/another/1', 'abc'));
  expect(stray.body).toMatchObject([{ problem: { kind: 'forbidden' } }]);
  expect((await send(own, '/fleet/terms', {}, '0.0.1+0000000')).body.detail).toMatch(/0\.0\.1.*Install the same build/);

  await fleet.cli('tokens', 'revoke', 'workers');
  expect(await first.exited).toBe(2);
  expect(first.log()).toContain('revoked');
  const { stderr } = await burnish(['worker', '--server', fleet.api.url], {
    cwd: first.place.cwd,
    env: { BURNISH_TOKEN: other },
  });
  expect(stderr).toContain('BURNISH_REDIS_URL');
});

test('a run that resumes after its checks repeats none, and delivers before it reads a later message', async () => {
  const [reviewing, remembering] = [held(), held()];
  const coder = [attempts.duplicate, attempts.clean, call('ask_user', { question: 'Which docs?' })];
  const fleet = await setUpFleet({
    script: { coder, reviewer: [approve(), reviewing.reply], memory: [remembering.reply] },
  });
  const first = await fleet.worker();
  const id = await fleet.api.submit();
  await reviewing.reached;
  await first.kill('SIGINT');
  const second = await fleet.worker();
  await remembering.reached;
  await fleet.api.post(`/v1/requests/${id}/messages`, { text: 'Also add docs.' });
  await second.kill('SIGINT');
  await fleet.worker();

  expect(await fleet.api.settled(id)).toMatchObject({ status: 'needs_human', branch: `burnish/${id}` });
  const { spans } = await fleet.api.get(`/v1/requests/${id}/trace`);
  expect(spans.filter(({ name, detail }) => name === 'test' && detail.on === 'attempt 2')).toHaveLength(1);
});

test('files outlast a worker that cannot begin the run, and a worker that has lost its run starts no command', async () => {
  const mark = path.join(scratch(), 'ran');
  const thinking = held(call('run', { command: `touch ${mark}` }));
  const script = { coder: [log('one'), thinking.reply, together(log('two'), finish())] };
  const fleet = await setUpFleet({ script, settings: { sandbox: 'none' } });
  const first = await fleet.worker();
  const id = await fleet.api.submit();
  await thinking.reached;
  await eventually(() => toolResults(fleet.home)).toBe(1);
  const broken = await fleet.worker();
  writeFileSync(path.join(broken.home, 'mirrors'), 'A file where a folder has to be');
  first.relay.cut();

  const failed = await fleet.api.settled(id);
  expect([failed.status, linesOf(fleet, failed)]).toEqual(['failed', ['one']]);
  await broken.kill('SIGINT');
  thinking.open();
  first.relay.isCut = false;
  expect(linesOf(fleet, await fleet.api.reply(id, 'Try again.'))).toEqual(['one', 'two']);
  expect(existsSync(mark)).toBe(false);
});
