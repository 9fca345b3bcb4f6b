import { expect, test } from 'vitest';
import { burnish, start, TOKEN } from '../support/burnish.ts';
import { held } from '../support/model.ts';
import { scratch } from '../support/repository.ts';
import { attempts, SLUG_TEST, SLUGIFY } from '../support/sample.ts';
import { withoutSandbox } from '../support/sandbox.ts';
import { fixes, setUpSuite } from '../support/suite.ts';
import { eventually, setUpFleet } from './support.ts';

/** The coordinator's machine has no sandbox and no keys, so whatever ran there would fail. */
async function setUpErrands({ env, ...options } = {}) {
  const fleet = await setUpFleet({ ...options, base: setUpSuite, env: { ...withoutSandbox(), ...env } });
  const json = async (...args) => (await burnish([...args, '--json'], fleet.place)).json;
  const jobs = () => fleet.store.fleetJobs.open();
  const heldJobs = async () => (await jobs()).filter(({ workerId }) => workerId);
  return { ...fleet, json, jobs, heldJobs };
}

const SHOUT = 'export const shout = (title) => title.toUpperCase();';
const adding = (line) => `*** Begin Patch\n*** Update File: src/slug.js\n@@\n+${line}\n*** End of File\n*** End Patch`;

test('a worker scores diffs, a grading outlives its worker, and one that nobody waits for is withdrawn', async () => {
  const { api, worker, task, jobs, heldJobs } = await setUpErrands();
  const score = async (request) => (await api.post('/v1/score', request)).body;
  expect(await score({ task: 'task-1', diff: adding(SHOUT) })).toMatchObject({
    status: 503,
    detail: expect.stringContaining('burnish worker'),
  });

  const first = await worker();
  const slow = { task: 'task-1', diff: adding(`${SHOUT} await new Promise((done) => setTimeout(done, 1000));`) };
  const twins = Promise.all([score(slow), score(slow)]);
  await eventually(heldJobs).toMatchObject([{ kind: 'grading' }]);
  await first.kill('SIGKILL');
  expect(await jobs()).toHaveLength(1);
  await worker();
  expect(await twins).toMatchObject(Array(2).fill({ result: 'solved', reward: 1 }));

  const acceptance = task.tests.map(({ content }) => ({ path: 'test/slug.test.js', content }));
  const answers = await Promise.all([
    score({ task: 'task-1', diff: adding(SHOUT.replace('Upper', 'Lower')) }),
    score({ acceptance, base: task.base, diff: adding(SHOUT) }),
    score({ task: 'ts-backoff-cap', diff: 'I cannot do that.' }),
  ]);
  expect(answers.map(({ result, detail }) => result ?? detail)).toEqual(['unsolved', 'solved', 'unusable']);

  const hangUp = new AbortController();
  const endless = fetch(`${api.url}/v1/score`, {
    method: 'POST',
    headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
    body: JSON.stringify({ task: 'task-1', diff: adding('setInterval(() => {}, 1000);') }),
    signal: hangUp.signal,
  }).catch(() => {});
  await eventually(heldJobs).toHaveLength(1);
  hangUp.abort();
  await endless;
  await eventually(jobs).toEqual([]);
});

test('an eval on a fleet goes on after a kill and its cap, and pays for no finished call twice', async () => {
  const gate = held(fixes.right);
  // Each call costs a dollar, and a trial makes two: the Coder's and the Reviewer's.
  const priced = { name: 'openai:scripted', apiKeyEnv: 'OPENAI_API_KEY', price: { input: 1000, output: 0 } };
  const { api, worker, json, jobs, place, model } = await setUpErrands({
    script: { coder: [gate.reply, fixes.right, fixes.wrong] },
    env: { BURNISH_MODEL: '' },
    settings: { models: { coder: priced } },
    tasks: [{}, {}],
  });
  await worker({ args: ['--concurrency', '1'] });

  const { child, exited } = start(['eval', 'run', '--max-cost', '3', '--no-memory'], place);
  await gate.reached;
  expect(await jobs()).toHaveLength(1);
  child.kill('SIGKILL');
  await exited;
  await eventually(jobs).toEqual([]);
  const [{ id }] = (await api.get('/v1/evals')).items;

  const capped = await json('eval', 'run', '--resume', id);
  expect(capped).toMatchObject({ status: 'incomplete', summary: { graded: 1, solved: 1, errored: 0, costUsd: 3 } });
  expect(capped.reason).toMatch(/cap of \$3.00.*--resume/);

  const done = await json('eval', 'run', '--resume', id, '--max-cost', '4');
  expect(done).toMatchObject({ status: 'complete', summary: { graded: 2, solved: 1, costUsd: 4 } });
  const { runId, failing } = done.trials[1];
  expect([runId, failing]).toEqual([capped.trials[1].runId, [expect.stringContaining('shouts a secret word')]]);
  expect(model.requests.coder).toHaveLength(3);
  expect((await api.post('/v1/score', { task: runId, diff: adding(SHOUT) })).body.result).toBe('solved');
});

test('workers prove the tasks that one machine would', async () => {
  const { worker, json, repo, place } = await setUpErrands({ tasks: [] });
  let [code, tests] = [SLUGIFY, `${SLUG_TEST}import * as slug from '../src/slug.js';\n`];
  for (const [n, name] of ['double', 'triple'].entries()) {
    code += `export function ${name}(n) {\n  return n * ${n + 2};\n}\n`;
    tests += `test('${name}s', () => assert.equal(slug.${name}(5), ${5 * (n + 2)}));\n`;
    repo.commit({ 'src/slug.js': code, 'test/slug.test.js': tests }, `Add ${name}, which multiplies a number`);
  }
  await worker();
  const alone = { ...place, env: { HOME: place.env.HOME, BURNISH_HOME: scratch() } };

  for (const command of [
    ['eval', 'mine', '--limit', '2'],
    ['eval', 'synth', '--suite', 'made', '--limit', '2', '--concurrency', '1'],
  ]) {
    const [onFleet, here] = await Promise.all([json(...command), burnish([...command, '--json'], alone)]);
    expect(onFleet).toEqual({ ...here.json, added: 2 });
  }
});

test('a worker judges a refreshed branch, and proves the tests that make a task of its run', async () => {
  const { api, worker, json, repo, task } = await setUpErrands({ script: { coder: [attempts.clean] }, tasks: [] });
  await worker();
  const run = await api.run({ base: task.base });

  expect(await json('refresh', run.id)).toMatchObject({ status: 'refreshed', checks: { test: 'passed' } });
  repo.save({ 'test/slug.test.js': `${SLUG_TEST}test('is red', () => assert.fail());\n` });
  const added = await json('eval', 'add', run.id, '--test', 'test/slug.test.js');
  expect(added.failToPass).toEqual([expect.stringContaining('is red')]);
});
