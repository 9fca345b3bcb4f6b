// What every queue promises. `npm run test:fleet` runs this file again, on BullMQ and through a worker.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUp, setUpServer, toolResults, totals } from './support/burnish.ts';
import { approve, call, finish, held, learn, together, write } from './support/model.ts';
import { scratch } from './support/repository.ts';
import { attempts, CHECKS, PROFILE } from './support/sample.ts';

const EVENTUALLY = { timeout: 60_000 };

test('no more runs go at once than the limit, and a waiting one can be cancelled', async () => {
  const first = held(attempts.clean);
  const { serve } = await setUp({ script: { coder: [first.reply, attempts.clean] } });
  const api = await serve('--concurrency', '1');
  const ids = [await api.submit(), await api.submit(), await api.submit()];
  await first.reached;

  expect((await api.post(`/v1/requests/${ids[1]}/cancel`)).body.status).toBe('cancelled');
  expect((await api.get('/v1/requests')).items.map((run) => run.status)).toEqual(['queued', 'cancelled', 'running']);
  first.open();
  expect((await api.settled(ids[2])).status).toBe('succeeded');
});

test('runs start in the order of their coming, and each once', async () => {
  const first = held(attempts.clean);
  const { serve, model } = await setUp({ script: { coder: [first.reply, ...Array(3).fill(attempts.clean)] } });
  const api = await serve('--concurrency', '1');
  const ids = [];
  for (const word of ['one', 'two', 'three', 'four']) ids.push(await api.submit({ prompt: `Add number ${word}` }));
  first.open();

  for (const id of ids) {
    const statuses = (await api.events(id)).flatMap(({ type, status }) => (type === 'status' ? status : []));
    expect(statuses).toEqual(['queued', 'running', 'succeeded']);
  }
  expect(model.requests.coder.map(({ text }) => /Add number (\w+)/.exec(text)[1])).toEqual([
    'one',
    'two',
    'three',
    'four',
  ]);
});

test.each(['SIGKILL', 'SIGINT'])(
  'after %s, the Coder has its files as it left them, and no command runs twice',
  async (signal) => {
    const hanging = held();
    const log = (word) => call('run', { command: `echo ${word} >> log.txt` });
    const coder = [
      log('one'),
      together(log('two'), write('src/profile.js', PROFILE)),
      hanging.reply,
      log('three'),
      finish(),
    ];
    const { api, serve, repo, home } = await setUpServer({ script: { coder } });
    const id = await api.submit();
    await hanging.reached;
    await expect.poll(() => toolResults(home), EVENTUALLY).toBe(3);
    await api.kill(signal);

    const { branch } = await (await serve()).settled(id);
    expect(repo.git('show', `${branch}:log.txt`, `${branch}:src/profile.js`)).toBe(
      `one\ntwo\nthree\n${PROFILE.trim()}`,
    );
  },
);

test('a kill during a check leaves none of its traces in the commit', async () => {
  const flag = path.join(scratch(), 'reached');
  const messy = `if [ -e src/profile.js ] && mkdir ${flag}.once; then rm src/profile.js; touch debris ${flag}; sleep 600; fi`;
  const settings = { sandbox: 'none', checks: { test: `${messy}; ${CHECKS.test}` } };
  const coder = [write('src/profile.js', PROFILE), call('test_runner'), finish()];
  const { api, serve, repo } = await setUpServer({ script: { coder }, settings });
  const id = await api.submit();
  await expect.poll(() => existsSync(flag), EVENTUALLY).toBe(true);
  await api.kill('SIGKILL');

  const { branch } = await (await serve()).settled(id);
  expect(repo.git('diff', '--name-only', 'main', branch)).toBe('src/profile.js');
});

test.each([
  ['SIGKILL', 'coder', attempts.clean],
  ['SIGKILL', 'reviewer', approve()],
  ['SIGKILL', 'memory', learn({ text: 'Use slugify.' })],
  ['SIGINT', 'coder', attempts.clean],
])('after %s during the %s, a restart finishes the run with nothing lost or doubled', async (signal, role, reply) => {
  const hanging = held();
  const script = {
    coder: [attempts.duplicate, attempts.clean],
    reviewer: [approve(), approve()],
    memory: [learn({ text: 'Use slugify.' })],
  };
  script[role].splice(-1, 1, hanging.reply, reply);
  const { api, serve, model } = await setUpServer({ script });
  const id = await api.submit();
  await hanging.reached;
  await api.kill(signal);

  const restarted = await serve();
  expect(totals(await restarted.settled(id))).toEqual([0.7, 1.7]);
  expect((await restarted.get('/v1/rewards')).items).toHaveLength(2);
  expect((await restarted.get('/v1/lessons')).items).toHaveLength(1);
  expect(model.requests[role].at(-1).body).toEqual(model.requests[role].at(-2).body);
});

test('a message that comes after the Coder has finished starts one follow-up, however often it is sent', async () => {
  const reviewing = held(approve());
  const coder = [attempts.clean, together(write('NOTES.md', 'notes'), finish())];
  const { api, model } = await setUpServer({ script: { coder, reviewer: [reviewing.reply] } });
  const id = await api.submit();
  await reviewing.reached;
  const send = async (body) =>
    (await api.send('POST', `/v1/requests/${id}/messages`, { body, headers: { 'Idempotency-Key': 'once' } })).status;
  const text = 'And notes, please.';
  expect(await Promise.all([send({ text }), send({ text })])).toEqual([202, 202]);
  reviewing.open();

  expect((await api.settled(id)).attempts).toMatchObject([{ accepted: true }, { accepted: true }]);
  expect(model.requests.coder[1].last).toContain(text);
  const repeats = [{ text, lastEventId: 0 }, { text: 'Other' }, { text, allowLostTests: true }];
  expect(await Promise.all(repeats.map(send))).toEqual([202, 409, 409]);
  const events = await api.events(id);
  expect([events.filter(({ type }) => type === 'message').length, events.at(-1).status]).toEqual([1, 'succeeded']);
});

test('a run from the command line is seen, and can be cancelled, through a server on the same data', async () => {
  const hanging = held();
  const { api, cli } = await setUpServer({ script: { coder: [hanging.reply] } });
  const foreground = cli('run', 'Add profileUrl', '--json');
  await hanging.reached;
  const [{ id }] = (await api.get('/v1/requests?status=running')).items;
  await api.post(`/v1/requests/${id}/cancel`);
  expect(await foreground).toMatchObject({ code: 1, json: { id, status: 'cancelled' } });
});

test('a message that crosses a question is not taken for its answer', async () => {
  const question = call('ask_user', { question: 'Drop the table?' });
  const asking = held(question);
  const { api, model } = await setUpServer({ script: { coder: [asking.reply, question] } });
  const id = await api.submit();
  await asking.reached;
  await api.post(`/v1/requests/${id}/messages`, { text: 'Also add docs.' });
  asking.open();

  expect((await api.settled(id)).status).toBe('needs_human');
  expect(model.requests.coder[1].text).toMatch(/Not asked yet.*Also add docs/s);
});
