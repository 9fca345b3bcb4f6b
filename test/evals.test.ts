import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resumeEval } from '../features/evals/trials/run.ts';
import { gitIn } from '../workspace/git/git.ts';
import { start } from './support/burnish.ts';
import { call, held } from './support/model.ts';
import { teach } from './support/project.ts';
import { fixes, setUpSuite } from './support/suite.ts';

test('an eval grades by hidden tests, in repositories that hold only the base, and leaves production alone', async () => {
  const coder = [
    call('ask_user', { question: 'Which?' }),
    call('no_such_tool'),
    { text: 'Hm.' },
    fixes.right,
    fixes.wrong,
  ];
  const { cli, model, repo, store, open, task, serve } = await setUpSuite({
    script: { coder },
    env: { QDRANT_URL: 'not a server' },
    files: { 'secret.txt': 'Hush\n' },
    tasks: [],
  });
  repo.save({ '.burnishignore': 'secret.txt\n' });
  const project = await open();
  await teach(project, 'Put capitals of a title beside slugify, early lesson');
  await teach(project, 'Add shout to put a title in capitals, own lesson');
  const [{ runId }] = await store.lessons.active(project.repository.id);
  const knownUntil = new Date(Date.now() + 1).toISOString();
  await store.suites.save(
    { repositoryId: project.repository.id, suite: 'main' },
    { ...task, id: 'a', runId, knownUntil },
  );
  await teach(project, 'A title in capitals needs shout, late lesson');
  const refs = repo.git('for-each-ref');

  const { code, json } = await cli(
    'eval',
    'run',
    '--repeats',
    '2',
    '--concurrency',
    '1',
    '--model',
    'openai:new',
    '--json',
  );

  expect([code, json]).toMatchObject([
    0,
    { status: 'complete', model: 'new', profile: { name: 'default', version: 1 } },
  ]);
  expect(json.trials).toMatchObject([
    { solved: true, retrieval: 1, toolCalls: 5, validToolCalls: 3 },
    { solved: false, runStatus: 'succeeded', failing: [expect.stringContaining('shouts a secret word')] },
  ]);
  expect(json.summary).toMatchObject({ solveRate: 0.5, tokens: 7350, costUsd: null, validToolCallRate: 5 / 7 });

  const [first, second] = model.requests.coder;
  expect(first.text.match(/\w+ lesson$/gm)).toEqual(['early lesson']);
  expect(second.last).toContain('Nobody is there to answer');
  expect(model.requests.coder.map(({ text }) => text).join()).not.toMatch(/secret/);
  expect([first.body.model, model.requests.reviewer[0].body.model, model.requests.memory]).toEqual([
    'new',
    'scripted',
    [],
  ]);

  const run = (await cli('show', json.trials[1].runId, '--json')).json;
  const git = gitIn(run.repo);
  const objects = await git.text(['cat-file', '--batch-all-objects', '--batch-check']);
  expect(objects).toContain(task.base);
  expect(objects).not.toMatch(new RegExp(`${task.solution}|${repo.git('rev-parse', 'HEAD:src/slug.js')}`));
  expect([await git.text(['remote']), existsSync(`${run.repo}/.git/objects/info/alternates`)]).toEqual(['', false]);

  expect(repo.git('for-each-ref')).toBe(refs);
  expect((await store.lessons.active(project.repository.id)).map(({ uses }) => uses)).toEqual([0, 0, 0]);
  expect((await store.runs.list({ repositoryIds: [project.repository.id], limit: 9 })).items).toHaveLength(3);
  expect(await store.datasets.checkouts()).toMatchObject([{ path: repo.root }]);

  const api = await serve();
  expect(await api.get(`/v1/evals/${json.id}`)).toEqual(json);
  expect((await api.get('/v1/evals')).items).toMatchObject([{ id: json.id, summary: json.summary }]);
  expect(await api.get(`/v1/requests/${run.id}/diff`)).toContain('+export const shout');
});

test('an eval goes on after a kill, a failed provider and its cap, and pays for no finished call twice', async () => {
  const gate = held(fixes.right);
  const refusal = { status: 401, body: { error: { message: 'No' } } };
  const coder = [fixes.right, gate.reply, refusal, fixes.right];
  // Each call costs a dollar, which is also the daily cap.
  const priced = { name: 'openai:scripted', price: { input: 1000, output: 0 } };
  const { cli, model, place, store, open } = await setUpSuite({
    script: { coder },
    env: { BURNISH_MODEL: '' },
    settings: { models: { coder: priced }, limits: { dailyCostUsd: 1 } },
    tasks: [{}, {}],
  });
  const { child, exited } = start(['eval', 'run', '--concurrency', '1', '--max-cost', '3', '--no-memory'], place);
  await gate.reached;
  const [{ id }] = (await store.evals.list({ repositoryIds: [(await open()).repository.id], limit: 1 })).items;
  await expect(resumeEval(await open(), id)).rejects.toThrow('is running already');
  child.kill('SIGKILL');
  await exited;
  expect(model.requests.coder[0].text).not.toContain('Existing code');

  const failed = await resumeEval(await open(), id);
  expect(failed.summary).toMatchObject({ graded: 1, errored: 1, solveRate: 1, costUsd: 2 });

  const capped = await cli('eval', 'run', '--resume', id, '--json');
  expect(capped).toMatchObject({
    code: 1,
    json: { status: 'incomplete', summary: { graded: 1, errored: 0, costUsd: 3 } },
  });
  expect(capped.json.reason).toMatch(/cap of \$3.00.*--resume/);

  const done = await resumeEval(await open(), id, { maxCostUsd: 4 });
  expect(done).toMatchObject({ status: 'complete', summary: { solved: 2, costUsd: 4 } });
  expect(done.trials[1].runId).toBe(capped.json.trials[1].runId);
  expect((await store.spans.meter('another', 1)()).costTodayUsd).toBe(0);
});
