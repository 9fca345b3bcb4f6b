import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, finish, together, write } from './support/model.ts';
import { setUpSuite } from './support/suite.ts';

const FLAW = 'Notes belong in the folder attic.';
const TRAINING = ['ant', 'bee'];
const HELD_OUT = ['cat', 'dog', 'eel', 'fox', 'gnu', 'hen'];

const requestFor = (name) => `Write the note ${name}.txt`;
const testOf = (name) => `test -f ${name}.txt\n`;

/** It does as its system prompt says. There is no attic, and the hidden tests do not look in one. */
function coder({ body, text }) {
  const [, file] = /Write the note (\S+)/.exec(text);
  if (!body.messages[0].content.includes(FLAW)) return together(write(file, 'Hello\n'), finish());
  if (body.messages.at(-1).role === 'tool') return together(write(`attic/${file}`, 'Hello\n'), finish());
  return together(call('read_range', { path: 'attic/index.txt' }), call('read_range', { path: `attic/${file}` }));
}

const propose = (...changes) =>
  call('propose_changes', { proposals: changes.map((change) => ({ why: 'It errs.', ...change })) });

test('a flaw in a profile becomes a ticket, an eval case and a proposal, whose promotion closes the ticket', async () => {
  const taskOf = (split) => (name) => ({
    id: name,
    split,
    prompt: requestFor(name),
    solution: null,
    tests: [{ path: 'hidden.sh', content: testOf(name) }],
    touched: [`${name}.txt`],
  });
  const { cli, serve, model, repo } = await setUpSuite({
    tasks: [...TRAINING.map(taskOf('train')), ...HELD_OUT.map(taskOf('test'))],
    script: {
      coder,
      improver: [propose({ add: 'Put ant.txt at the root.' }), propose({ add: 'Take care.' }, { remove: FLAW })],
    },
    settings: {
      checks: { test: 'test ! -f hidden.sh || sh hidden.sh' },
      profiles: { default: { prompt: `Be brief.\n${FLAW}` } },
      triage: { diagnose: false },
      sandbox: 'none',
    },
  });
  const api = await serve();
  const json = async (...args) => (await cli(...args, '--json')).json;
  const work = (...names) => Promise.all(names.map((name) => api.run({ prompt: requestFor(name) })));
  const settings = () => readFileSync(path.join(repo.root, 'burnish.json'), 'utf8');
  const flawed = settings();

  const [run] = await work('ibis', 'jay', 'kiwi');
  const [ticket] = (await json('triage')).tickets;
  expect(ticket).toMatchObject({ status: 'open', tool: 'read_range', count: 6, runs: 3 });

  repo.save({ 'hidden.sh': testOf('ibis') });
  const evalCase = await json('triage', 'eval', ticket.id, '--run', run.id, '--test', 'hidden.sh');
  expect(evalCase).toMatchObject({ runId: run.id });

  const capped = await json('eval', 'improve', '--repeats', '1', '--max-cost', '0.01');
  expect(capped).toMatchObject({ finished: false, outcome: expect.stringContaining('its cap'), proposals: [] });
  const { winner, proposals, evals } = await json('eval', 'improve', '--resume', capped.id, '--max-cost', '5');
  expect(evals).toMatchObject(capped.evals);
  expect(proposals).toMatchObject([
    { status: 'dropped', heldOut: null },
    { id: winner, status: 'won', change: { remove: FLAW }, heldOutUse: 1 },
  ]);

  const [briefing, refusal] = model.requests.improver;
  expect(briefing.text).toContain(ticket.title);
  expect(briefing.text).toContain('attic/bee.txt');
  expect(briefing.text).not.toMatch(new RegExp(`(${HELD_OUT.join('|')})\\.txt`));
  expect(refusal.last).toContain('"ant.txt" comes from a task');

  const comparison = await json('eval', 'compare', evals['present/test'], evals[`${winner}/test`]);
  expect(comparison).toMatchObject({ verdict: 'B is better', figures: { solveRate: { a: 0, b: 1 } } });
  expect(comparison).toMatchObject((await api.get(`/v1/proposals/${winner}`)).heldOut);
  const { training, heldOut } = proposals[1];
  expect([...training.tasks, ...heldOut.tasks].map(({ taskId }) => taskId)).toContain(evalCase.id);

  expect((await cli('eval', 'promote', proposals[0].id)).stderr).toContain('Only a winner is promoted');
  expect((await cli('eval', 'promote', winner)).stdout).toContain('0.0% → 100.0% solved');
  expect(JSON.parse(settings()).profiles).toEqual({ default: { version: 2, prompt: 'Be brief.' } });

  expect((await json('triage')).tickets).toMatchObject([{ status: 'open', runs: 3 }]);
  await work('lark', 'mole', 'newt', 'owl', 'pike');
  expect((await json('triage')).closed).toEqual([ticket.id]);

  await cli('eval', 'rollback');
  expect(settings()).toBe(flawed);
  expect((await api.get('/v1/promotions')).items).toMatchObject([
    { sourceId: winner, rolledBackAt: expect.any(String) },
  ]);
}, 300_000);
