import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUp, setUpServer, totals } from './support/burnish.ts';
import { approve, call, finish, held, learn, together, write } from './support/model.ts';
import { attempts, PROFILE } from './support/sample.ts';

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
