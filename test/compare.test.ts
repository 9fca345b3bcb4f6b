import { expect, test } from 'vitest';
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

test('a suite too small to decide is refused before any model is called', async () => {
  const { cli, model } = await setUpSuite({ tasks: [{}, {}, { split: 'test' }] });

  const { code, stderr } = await cli('eval', 'improve');

  expect([code, Object.values(model.requests).flat()]).toEqual([2, []]);
  expect(stderr).toMatch(/has 1 held-out task and 2 for training, and needs at least 6 and 2\. Add about \d+ more/);
});
