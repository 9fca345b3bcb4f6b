import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { IN_TURN, setUp, setUpServer, TOKEN, workFolder } from './support/burnish.ts';
import { approve, call, finish, held, together, write } from './support/model.ts';
import { scratch } from './support/repository.ts';
import { attempts, PROFILE } from './support/sample.ts';

const OUTAGE = { status: 400, body: { error: { message: 'No such model' } } };
const summary = (run) => run.attempts.map(({ candidate, accepted, reward }) => [candidate, accepted, reward?.total]);
const openings = (model) =>
  model.requests.coder.filter(({ body }) => !body.messages.some(({ role }) => role === 'assistant'));

test('rivals start alike with budgets of their own, the best is delivered, and a follow-up is its alone', async () => {
  const { cli, model, repo } = await setUp({
    settings: { limits: { attempts: 2, steps: 2 } },
    script: {
      coder: [
        together(write('notes.txt', 'Mine\n'), attempts.breaking),
        attempts.repairing,
        call('read_range', { path: 'notes.txt' }),
        attempts.clean,
        together(write('third.txt', 'Mine\n'), attempts.duplicate),
        attempts.breaking,
        together(write('more.txt', 'More\n'), finish('Add more')),
      ],
    },
  });
  const { json: run, stderr } = await cli('run', 'Add profileUrl', '--candidates', '3', '--json', ...IN_TURN);

  expect(summary(run)).toEqual([
    [1, false, 0.2],
    [1, true, 0.7],
    [2, true, 1.7],
    [3, false, 0.7],
    [3, false, -0.3],
  ]);
  expect(run).toMatchObject({ status: 'succeeded', commit: run.attempts[2].commit, work: null });
  expect(run.attempts.map(({ parent }) => parent)).toEqual(Array(5).fill(run.base));
  expect(repo.git('diff', '--name-only', 'main', run.branch)).toBe('src/profile.js');
  expect(openings(model).map(({ body }) => body)).toEqual(Array(3).fill(model.requests.coder[0].body));
  expect(model.requests.coder[3].last).toContain('notes.txt does not exist');
  expect(model.requests.memory).toHaveLength(1);
  expect(stderr).toContain('candidate 2 is the best');

  const { json: later } = await cli('run', '--continue', run.id, 'Add more', '--json');
  expect(later.attempts.slice(5)).toMatchObject([
    { number: 6, candidate: 2, parent: run.commit, commit: later.commit },
  ]);
  expect(model.requests.coder.at(-1).text).toContain('notes.txt does not exist');
  expect(model.requests.reviewer.at(-1).text.match(/Accepted and done/g)).toHaveLength(1);
});

test("an answer reaches later rivals, and neither their failures nor a kill between two loses the first's work", async () => {
  const { api, serve, model, home } = await setUpServer(
    {
      script: {
        coder: [call('ask_user', { question: 'Which path?' }), attempts.clean, attempts.clean, OUTAGE],
        reviewer: [approve(), OUTAGE],
      },
    },
    ...IN_TURN,
  );
  const { id, status } = await api.run({ candidates: 3 });
  expect(status).toBe('needs_human');

  await api.post(`/v1/requests/${id}/messages`, { text: 'Under /people' });
  const { body } = await fetch(`${api.url}/v1/requests/${id}/events`, {
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  for await (const text of body.pipeThrough(new TextDecoderStream())) if (text.includes('"type":"candidate"')) break;
  await api.kill('SIGKILL');
  const restarted = await serve(...IN_TURN);
  const run = await restarted.settled(id);

  expect(summary(run)).toEqual([
    [1, true, 1.7],
    [2, false, undefined],
  ]);
  expect(run).toMatchObject({ status: 'succeeded', commit: run.attempts[0].commit });
  const ends = (await restarted.events(id)).filter(({ type }) => type === 'candidate');
  expect(ends.map(({ stop }) => stop.status)).toEqual(['succeeded', 'failed', 'failed']);
  for (const { last } of openings(model).slice(1)) expect(last).toMatch(/Which path\?[\s\S]*Under \/people/);
  expect(readdirSync(workFolder(home))).toEqual([]);
});

test('cancelling keeps the best so far, while a rival works or waits', async () => {
  const second = held(attempts.clean);
  const { api, repo } = await setUpServer(
    {
      settings: { limits: { attempts: 1 } },
      script: { coder: [attempts.duplicate, second.reply, attempts.clean, call('ask_user', { question: 'Where?' })] },
    },
    ...IN_TURN,
  );
  const working = await api.submit({ candidates: 3 });
  await second.reached;
  await api.post(`/v1/requests/${working}/cancel`);
  const stopped = await api.settled(working);
  expect(stopped).toMatchObject({ status: 'cancelled', work: stopped.attempts[0].commit });

  const { id } = await api.run({ candidates: 3 });
  await api.post(`/v1/requests/${id}/cancel`);
  const run = await api.settled(id);
  expect(run).toMatchObject({ status: 'succeeded', commit: run.attempts[0].commit });
  expect(repo.git('show', `${run.branch}:src/profile.js`)).toBe(PROFILE.trimEnd());
});

test('tokens bind the whole run, and the winner follows up on a message that only a rival read', async () => {
  const second = held(call('list_files'));
  const { api, model } = await setUpServer(
    {
      script: {
        coder: [
          attempts.clean,
          second.reply,
          call('grep', { query: 'slug' }),
          together(write('a.md', 'A\n'), finish()),
        ],
      },
    },
    ...IN_TURN,
  );
  const id = await api.submit({ candidates: 3, limits: { tokens: 4000 } });
  await second.reached;
  await api.post(`/v1/requests/${id}/messages`, { text: 'Document it too' });
  second.open();
  const run = await api.settled(id);

  expect(run).toMatchObject({
    status: 'succeeded',
    attempts: [{ candidate: 1 }, { candidate: 1, commit: run.commit }],
  });
  expect(openings(model)).toHaveLength(2);
  expect(model.requests.coder.at(-1).last).toContain('Document it too');
  expect((await api.post('/v1/requests', { prompt: 'Add it', candidates: 9 })).body.detail).toContain('1 to 8');
});

/** A Coder whose replies to its briefing wait until `count` rivals have asked for one. */
function meeting(count, reply) {
  const gate = held();
  let arrived = 0;
  return async (request) => {
    const number = ++arrived;
    if (number === count) gate.open();
    await gate.reply();
    return reply(number, request);
  };
}

test("rivals work side by side, on no more than the worker's slots", async () => {
  const coder = meeting(2, (number) => together(write(`rival-${number}.txt`, 'Mine\n'), attempts.clean));
  const { api, repo, home } = await setUpServer({ script: { coder } }, '--concurrency', '2');
  const run = await api.run({ candidates: 3 });

  expect(summary(run).sort()).toEqual([1, 2, 3].map((candidate) => [candidate, true, 1.7]));
  const ownFiles = run.attempts.map(({ commit }) => repo.git('diff', '--name-only', 'main', commit, '--', '*.txt'));
  expect(ownFiles.sort()).toEqual(['rival-1.txt', 'rival-2.txt', 'rival-3.txt']);
  expect(run.commit).toBe(run.attempts.find(({ candidate }) => candidate === 1).commit);

  const events = await api.events(run.id);
  const thirdStarts = events.findIndex(({ candidate }) => candidate === 3);
  expect(thirdStarts).toBeGreaterThan(events.findIndex(({ type }) => type === 'candidate'));
  expect(readdirSync(workFolder(home))).toEqual([]);
});

test('rivals that ask at the same time are shown one at a time, and an approval serves only the one shown', async () => {
  const coder = meeting(2, (number) =>
    number <= 2 ? call('run', { command: `touch ran-${number}` }) : attempts.clean,
  );
  const { api, repo } = await setUpServer({ settings: { sandbox: 'ask' }, script: { coder } });
  const commandIn = ({ reason }) => /touch (ran-\d)/.exec(reason)[1];

  const first = await api.run({ candidates: 2 });
  const second = await api.reply(first.id, 'approve');
  expect([first.cause, second.cause]).toEqual(['approval', 'approval']);
  expect(commandIn(second)).not.toBe(commandIn(first));

  const run = await api.reply(first.id, 'No, leave it.');
  const ran = run.attempts.map(({ commit }) => repo.git('diff', '--name-only', 'main', commit, '--', 'ran-*'));
  expect([run.cause, ran]).toEqual(['accepted', [commandIn(first), '']]);
});

test("a rival's Reviewer is not told of a message that only another rival has read", async () => {
  const [sent, read] = [held(call('list_files')), held(attempts.clean)];
  const gate = path.join(scratch(), 'open');
  const waiting = together(write('wait.txt', 'Mine\n'), attempts.clean);
  const coder = (request) => (request.last.includes('Document it too') ? read.reply() : first(request));
  const first = meeting(2, (number) => (number === 1 ? waiting : sent.reply()));
  const lint = `while [ -e wait.txt ] && [ ! -e ${gate} ]; do touch ${gate}.waits; sleep 0.05; done`;
  const { api, model } = await setUpServer({ settings: { sandbox: 'none', checks: { lint } }, script: { coder } });
  const id = await api.submit({ candidates: 2 });
  // Until its checks run, the first rival may still read a message.
  await expect.poll(() => existsSync(`${gate}.waits`), { timeout: 60_000 }).toBe(true);

  await api.post(`/v1/requests/${id}/messages`, { text: 'Document it too' });
  sent.open();
  await read.reached;
  writeFileSync(gate, '');
  await expect.poll(() => model.requests.reviewer, { timeout: 60_000 }).toHaveLength(1);
  read.open();
  await expect.poll(() => model.requests.reviewer.length, { timeout: 60_000 }).toBeGreaterThan(1);

  const told = model.requests.reviewer.slice(0, 2).map(({ text }) => text.includes('Document it too'));
  expect(told).toEqual([false, true]);
  await api.settled(id);
});
