import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUpServer, totals, workFolder } from './support/burnish.ts';
import { call, finish, held, together, write } from './support/model.ts';
import { isRunning } from './support/processes.ts';
import { scratch } from './support/repository.ts';
import { attempts, PROFILE } from './support/sample.ts';

const busy = () => write('src/notes.js', `// ${Math.random()}\n`);

test('a run out of steps stops, keeps its work, and a message continues it', async () => {
  const coder = [write('src/profile.js', PROFILE), call('list_files'), finish()];
  const { api, model, home } = await setUpServer({ script: { coder } });
  const run = await api.run({ limits: { steps: 2 } });

  expect(run).toMatchObject({
    status: 'budget_exhausted',
    reason: expect.stringContaining('limits.steps'),
    attempts: [],
  });
  expect(model.requests.coder).toHaveLength(2);
  expect(await api.get(`/v1/requests/${run.id}/diff`)).toContain('+export const profileUrl');
  expect(readdirSync(workFolder(home))).toEqual([]);
  expect(await api.reply(run.id, 'Go on.')).toMatchObject({ status: 'succeeded', reason: null, work: null });
});

test.each([
  ['tokens', { tokens: 2000 }, 2],
  ['costUsd', { costUsd: 2.5 }, 3],
  ['dailyCostUsd', { dailyCostUsd: 0.5 }, 1],
  ['minutes', { minutes: 0.000001 }, 1],
])('the %s budget is checked before each model call', async (name, limits, calls) => {
  // A thousand tokens in, at this price, cost a dollar.
  const models = { coder: { name: 'openai:scripted', price: { input: 1000, output: 0 } } };
  const { api, model } = await setUpServer({
    script: { coder: busy },
    settings: { models, limits },
    env: { BURNISH_MODEL: '' },
  });
  const run = await api.run();
  expect(run).toMatchObject({
    status: 'budget_exhausted',
    reason: expect.stringContaining(`limits.${name}`),
    usage: { costUsd: calls },
  });
  expect(model.requests.coder).toHaveLength(calls);
});

test('a run out of attempts keeps its rewards, and still learns from them', async () => {
  const { api, model } = await setUpServer({ script: { coder: [attempts.duplicate, attempts.breaking] } });
  const run = await api.run({ limits: { attempts: 2 } });
  expect(run).toMatchObject({
    status: 'budget_exhausted',
    reason: expect.stringContaining('limits.attempts'),
    branch: null,
  });
  expect(totals(run)).toEqual([0.7, -0.3]);
  expect(model.requests.memory[0].last).toContain('repeats slugify');
});

test('cancelling ends a model call under way, and a message continues the run', async () => {
  const hanging = held();
  const { api, repo, home } = await setUpServer({
    script: { coder: [write('src/profile.js', PROFILE), hanging.reply, finish()] },
  });
  const id = await api.submit();
  await hanging.reached;

  expect((await api.post(`/v1/requests/${id}/cancel`)).status).toBe(202);
  const run = await api.settled(id);
  expect(run).toMatchObject({ status: 'cancelled', reason: expect.stringContaining('send a message'), attempts: [] });
  expect(repo.git('show', `${run.work}:src/profile.js`)).toBe(PROFILE.trimEnd());
  expect(readdirSync(workFolder(home))).toEqual([]);
  expect((await api.get(`/v1/requests/${id}/trace`)).spans.at(-1)).toMatchObject({
    kind: 'model',
    errorClass: 'UserAborted',
  });

  expect((await api.reply(id, 'Finish after all.')).status).toBe('succeeded');
  expect((await api.post(`/v1/requests/${id}/cancel`)).status).toBe(409);
});

test('cancelling ends a command, which is then answered as interrupted', async () => {
  const pidFile = path.join(scratch(), 'pid');
  const { api, model } = await setUpServer({
    script: { coder: [call('run', { command: `echo $$ > ${pidFile}; exec sleep 600` }), attempts.clean] },
    settings: { sandbox: 'none' },
  });
  const id = await api.submit();
  await expect.poll(() => existsSync(pidFile), { timeout: 60_000 }).toBe(true);

  await api.post(`/v1/requests/${id}/cancel`);
  expect((await api.settled(id)).status).toBe('cancelled');
  await expect.poll(() => isRunning(Number(readFileSync(pidFile, 'utf8'))), { timeout: 30_000 }).toBe(false);
  expect((await api.reply(id, 'Go on.')).status).toBe('succeeded');
  expect(model.requests.coder[1].text).toContain('interrupted');
});

test('a question pauses the run, across a restart, until a message answers it', async () => {
  const coder = [
    together(write('src/profile.js', PROFILE), call('ask_user', { question: 'Under /people?' })),
    finish(),
  ];
  const { api, model, serve } = await setUpServer({ script: { coder } });
  const run = await api.run();
  expect(run).toMatchObject({ status: 'needs_human', reason: expect.stringContaining('Under /people?') });

  await api.kill('SIGKILL');
  expect(totals(await (await serve()).reply(run.id, 'Yes, there.'))).toEqual([1.7]);
  expect(model.requests.coder[1].last).toContain('Yes, there.');
  expect(model.requests.reviewer[0].last).toMatch(/asked: Under \/people\?\s+The user added: Yes, there\./);
});

test('a Coder that repeats itself is warned once, and then goes to a person', async () => {
  const { api, model } = await setUpServer({ script: { coder: () => call('grep', { query: 'slug' }) } });
  expect(await api.run()).toMatchObject({
    status: 'needs_human',
    reason: expect.stringContaining('kept calling grep'),
  });
  expect(model.requests.coder.at(-1).text.match(/no new result/g)).toHaveLength(1);
});

test('two commands in turn, whose output differs only in timings, go to a person with what was tried', async () => {
  const calls = [call('run', { command: 'echo "1 failed in $$ms"' }), call('grep', { query: 'nowhere' })];
  let step = 0;
  const coder = () => (step++ === 0 ? write('src/profile.js', PROFILE) : calls[step % 2]);
  const { api, model } = await setUpServer({ script: { coder }, settings: { sandbox: 'none' } });
  const { status, reason, work } = await api.run();

  expect({ status, work }).toEqual({ status: 'needs_human', work: expect.any(String) });
  expect(reason).toMatch(
    /It tried:\n- write_file src\/profile.js: .*\n- run echo .* \(3 times\): 1 failed.*\n- grep nowhere \(3 times\)/,
  );
  expect(model.requests.coder).toHaveLength(7);
});

test('the time budget also holds between the commands of one reply', async () => {
  const coder = [together(...['sleep 0.01; touch first', 'touch second'].map((command) => call('run', { command })))];
  const { api, repo } = await setUpServer({ script: { coder }, settings: { sandbox: 'none' } });
  const run = await api.run({ limits: { minutes: 0.000001 } });
  expect(run.reason).toContain('limits.minutes');
  expect(repo.git('diff', '--name-only', run.base, run.work)).toBe('first');
});

test('the daily cap counts what other runs spend meanwhile', async () => {
  const models = { coder: { name: 'openai:scripted', price: { input: 1000, output: 0 } } };
  const waiting = held(busy());
  const { api } = await setUpServer({
    script: { coder: [busy, waiting.reply, busy, busy] },
    settings: { models, limits: { dailyCostUsd: 3 } },
    env: { BURNISH_MODEL: '' },
  });
  const id = await api.submit();
  await waiting.reached;
  const other = await api.run();
  waiting.open();
  for (const run of [other, await api.settled(id)])
    expect(run).toMatchObject({ reason: expect.stringContaining('dailyCostUsd'), usage: { costUsd: 2 } });
});

test('a model that never calls a tool is stopped, and the reason says so', async () => {
  const { api } = await setUpServer({ script: { coder: () => ({ say: 'All done!' }) } });
  expect(await api.run()).toMatchObject({
    status: 'needs_human',
    reason: expect.stringMatching(/without calling a tool.*All done!/),
  });
});

test('a server that counts far fewer tokens than it was sent draws one warning', async () => {
  const { api } = await setUpServer({
    script: { coder: [call('list_files'), attempts.clean] },
    settings: { sandbox: 'none' },
  });
  const events = await api.events(await api.submit({ prompt: 'Add profileUrl. '.repeat(1000) }));
  expect(events.filter((event) => event.type === 'warning')).toMatchObject([
    { text: expect.stringContaining('context size') },
  ]);
});

test.each([
  ['a set-up that fails', { setup: 'echo no registry; exit 1', test: 'true' }, /set-up.*checks\.setup.*no registry/s],
  ['a check whose script is missing', { test: 'node no-such-runner.js' }, /cannot start.*checks\.test/],
  ['a check that cannot start', { test: 'no-such-runner' }, /cannot start.*checks\.test/],
])('%s fails the run before any model call, and leaves nothing behind', async (_, checks, reason) => {
  const { api, model, home } = await setUpServer({ settings: { checks } });
  expect(await api.run()).toMatchObject({ status: 'failed', reason: expect.stringMatching(reason), attempts: [] });
  expect(model.requests.coder).toEqual([]);
  expect(readdirSync(workFolder(home))).toEqual([]);
});
