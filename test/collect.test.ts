import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { exportDataset } from '../features/datasets/export.ts';
import { openSuite } from '../features/evals/tasks/suite.ts';
import { planEval, resumeEval } from '../features/evals/trials/run.ts';
import { pruneTrials } from '../scripts/jobs/prune/trials.ts';
import { IN_TURN } from './support/burnish.ts';
import { scratch } from './support/repository.ts';
import { fixes, setUpSuite } from './support/suite.ts';

test('collected samples become rows in which the hidden tests outrank the Reviewer, and outlast the pruning', async () => {
  const { cli, repo, store, open, serve, task } = await setUpSuite({
    script: { coder: [fixes.wrong, fixes.right, fixes.right] },
    tasks: [{}, { split: 'test', prompt: 'Held out', solution: null, knownUntil: '2999-01-01T00:00:00.000Z' }],
  });
  const { code, json } = await cli('collect', '--samples', '2', '--teacher', 'openai:teacher', '--json', ...IN_TURN);
  expect([code, json]).toMatchObject([0, { model: 'teacher', trials: [{ taskId: 'task-1', solved: true }] }]);
  expect(json.rows).toEqual({ sft: 1, dpo: 1, kto: 2 });

  const project = await open();
  const suite = await openSuite(project);
  const planned = await planEval(project, { suite, tasks: suite.tasks.slice(0, 1) });
  const [tried] = (await resumeEval(project, planned.id)).trials;
  const prune = (cutOff) => pruneTrials({ project, signal: new AbortController().signal }, cutOff);
  expect([await prune(new Date(0)), await prune(new Date()), await prune(new Date())]).toEqual([0, 1, 0]);
  expect(existsSync((await store.runs.get(tried.runId)).repo)).toBe(false);

  const out = path.join(scratch(), 'rows.jsonl');
  async function rowsOf(format, view) {
    await exportDataset(project, { format, view, out });
    return readFileSync(out, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
  const shouts = (side) => JSON.stringify(side).includes('toUpperCase');
  const pairs = [...(await rowsOf('dpo', 'patch')), ...(await rowsOf('dpo', 'step'))];
  expect(pairs.map(({ chosen, rejected }) => [shouts(chosen), shouts(rejected)])).toEqual([
    [true, false],
    [true, false],
  ]);
  expect((await rowsOf('sft')).map(({ messages }) => shouts(messages))).toEqual([true]);
  expect(await rowsOf('rewards')).toMatchObject([false, true].map((solved) => ({ accepted: true, solved })));
  expect(await exportDataset(project, { format: 'kto', minReward: 1, out })).toMatchObject({
    rows: 1,
    worse: { count: 0 },
  });
  const [prompt] = await rowsOf('grpo');
  expect(prompt).toMatchObject({ task: 'task-1', repo: path.basename(repo.root), base: task.base });
  expect(JSON.stringify(prompt)).not.toContain('secret');

  const api = await serve();
  const [{ id }] = (await api.get('/v1/datasets/pairs')).items;
  const rowCount = async () => (await api.get('/v1/datasets/counts/dpo')).rows;
  expect(await rowCount()).toBe(1);
  await api.post(`/v1/datasets/pairs/${id}/exclude`);
  expect(await rowCount()).toBe(0);
  await api.post(`/v1/datasets/pairs/${id}/restore`);

  const score = async ([{ content }]) =>
    (await api.post('/v1/score', { ...prompt, prompt: undefined, diff: content })).body;
  expect(await score(pairs[0].chosen)).toMatchObject({ result: 'solved', reward: 1 });
  expect(await score(pairs[0].rejected)).toMatchObject({ result: 'unsolved', reward: -0.5 });
  expect((await api.post(`/v1/requests/${pairs[0].task}/messages`, { text: 'More' })).status).toBe(409);

  await store.suites.save({ repositoryId: project.repository.id, suite: 'other' }, { ...task, id: 'x', split: 'test' });
  expect(await exportDataset(project, { format: 'kto', out })).toMatchObject({ rows: 0, drops: { 'held-out': 1 } });
});
