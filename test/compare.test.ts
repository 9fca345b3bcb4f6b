import { expect, test } from 'vitest';
import { teach } from './support/project.ts';
import { fixes, setUpSuite } from './support/suite.ts';

test('one command runs a new model against the present one, under one cap, and can be resumed', async () => {
  const { cli, model, serve } = await setUpSuite({
    script: { coder: ({ body }) => (body.model === 'new' ? fixes.right : fixes.wrong) },
  });

  const capped = await cli('eval', 'compare', '--model', 'openai:new', '--max-cost', '0.001', '--json');
  expect([capped.code, capped.json]).toMatchObject([1, { setApart: [{ taskId: 'task-1', why: 'unfinished' }] }]);
  const { a, b, incomplete } = capped.json;
  expect(incomplete).toContain(`burnish eval compare ${a.id} ${b.id} --resume`);

  const { code, stdout } = await cli('eval', 'compare', a.id, b.id, '--resume', '--max-cost', '1');
  expect([code, model.requests.coder.map(({ body }) => body.model)]).toEqual([0, ['new', 'scripted']]);
  expect(stdout).toMatch(/Solve rate +0\.0% +100\.0% +\+100\.0 .*not enough evidence\. It would take about 6 tasks/s);

  const api = await serve();
  expect((await api.get(`/v1/comparisons?a=${a.id}&b=${b.id}`)).tasks).toEqual([
    { taskId: 'task-1', repeats: 1, a: 0, b: 1 },
  ]);
  expect((await api.send('GET', `/v1/comparisons?a=${a.id}&b=none`)).status).toBe(404);
});

test('memory, a profile and settings change side B alone, and each side has its own work checked', async () => {
  const { cli, model, repo, store, open } = await setUpSuite({
    script: { coder: () => fixes.right },
    settings: { profiles: { terse: { prompt: 'Say little.' } } },
    tasks: [{ knownUntil: '2999-01-01T00:00:00.000Z' }],
  });
  await teach(await open(), 'Put capitals of a title beside slugify, early lesson');
  repo.save({ 'arm.json': '{ "sandbox": "none", "profiles": { "terse": { "sampling": { "temperature": 0.3 } } } }' });

  const flags = ['--memory', '--profile', 'terse', '--settings', `${repo.root}/arm.json`];
  const { stderr } = await cli('eval', 'compare', ...flags);
  const repeated = await cli('eval', 'run', '--json');

  const [b, a] = model.requests.coder.map(({ text, body }) => [
    text.includes('early lesson'),
    text.includes('Say little.'),
    body.temperature === 0.3,
  ]);
  expect({ a, b }).toEqual({ a: [true, false, false], b: [false, true, true] });
  expect(stderr).toContain('There is no sandbox');
  const checks = (await store.spans.of(repeated.json.trials[0].runId)).filter(({ kind }) => kind === 'check');
  expect(checks.map(({ name }) => name)).toEqual(['lint', 'test']);
});

test('a suite too small to decide is refused before any model is called', async () => {
  const { cli, model } = await setUpSuite({ tasks: [{}, {}, { split: 'test' }] });

  const { code, stderr } = await cli('eval', 'improve');

  expect([code, Object.values(model.requests).flat()]).toEqual([2, []]);
  expect(stderr).toMatch(/has 1 held-out task and 2 for training, and needs at least 6 and 2\. Add about 9 more/);
});
