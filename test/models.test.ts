import { expect, test } from 'vitest';
import { setUpServer, totals } from './support/burnish.ts';
import { call, finish, together } from './support/model.ts';
import { attempts } from './support/sample.ts';

const failing = (status, message) => ({ status, headers: { 'retry-after': '0' }, body: { error: { message } } });
const namesIn = (requests) => requests.map(({ body }) => body.model);
const setUp = (script, settings) => setUpServer({ script, settings, env: { BURNISH_MODEL: '' } });
const modelSpans = async (api, run) =>
  (await api.get(`/v1/requests/${run.id}/trace`)).spans.filter((span) => span.kind === 'model');

test('a Planner plans, a Coder works by its profile, and a stronger model takes over by its own', async () => {
  const script = {
    planner: [call('grep', { query: 'slugify' }), { say: '1. Call slugify from src/profile.js.' }],
    coder: [
      attempts.breaking,
      together(call('str_replace', { path: 'src/slug.js', old: "join('_')", new: 'join("-")' }), finish()),
    ],
  };
  const { api, model } = await setUp(script, {
    models: { coder: 'openai:small', planner: 'openai:wise', escalate: { name: 'openai:gpt-5', afterAttempts: 1 } },
    profiles: { tiny: { version: 3, match: 'sm*', prompt: 'Be brief.', sampling: { temperature: 0.2 } } },
  });
  const run = await api.run();
  const [small, large] = model.requests.coder;

  expect(run.status).toBe('succeeded');
  expect(namesIn([...model.requests.planner, small, large, ...model.requests.reviewer])).toEqual([
    'wise',
    'wise',
    'small',
    'gpt-5',
    'small',
  ]);
  expect(model.requests.planner[0].tools).not.toContain('write_file');
  expect(small.text).toMatch(/Be brief.*1\. Call slugify/s);
  expect(large.text).toMatch(/1\. Call slugify.*Attempt 1 was rejected/s);
  expect(large.text).not.toContain('Be brief');
  expect([small, large].map(({ tools }) => tools.filter((name) => /^(str_replace|edit_patch)$/.test(name)))).toEqual([
    ['str_replace'],
    ['edit_patch'],
  ]);
  expect([small.body.temperature, large.body.temperature]).toEqual([0.2, undefined]);
  expect((await modelSpans(api, run)).slice(1, 4)).toMatchObject([
    { agent: 'planner', detail: { profile: 'default' } },
    { agent: 'coder', detail: { profile: 'tiny', profileVersion: 3, profileHash: expect.any(String) } },
    { agent: 'coder', detail: { profile: 'gpt-5', profileVersion: 2 } },
  ]);
  expect(await api.events(run.id)).toContainEqual(expect.objectContaining({ type: 'escalated', model: 'gpt-5' }));
});

test('a Planner that fails only draws a warning, and BURNISH_MODEL does not replace it', async () => {
  const { api, model } = await setUpServer({
    script: { planner: [failing(400, 'No')], coder: [attempts.clean] },
    settings: { models: { planner: 'openai:wise' } },
  });
  const run = await api.run();
  expect(totals(run)).toEqual([1.7]);
  expect(namesIn([...model.requests.planner, ...model.requests.coder])).toEqual(['wise', 'scripted']);
  expect(await api.events(run.id)).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining('without a plan') }),
  );
});

test('the fallback stands in for each model whose retries or quota are spent, at its own price', async () => {
  const replies = [call('list_files'), attempts.clean];
  const script = {
    coder: ({ body }) => (body.model === 'spare' ? replies.shift() : failing(503, 'Overloaded')),
    reviewer: [failing(429, 'Your monthly quota is spent')],
  };
  const fallback = { name: 'anthropic:spare', price: { input: 100, output: 0 } };
  const { api, model } = await setUp(script, { models: { coder: 'openai:main', reviewer: 'openai:judge', fallback } });
  const run = await api.run();

  expect(totals(run)).toEqual([1.7]);
  expect(namesIn(model.requests.coder).join(' ')).toMatch(/^(main ){2,}spare spare$/);
  expect(namesIn([...model.requests.reviewer, ...model.requests.memory])).toEqual(['judge', 'spare', 'spare']);
  const answered = (await modelSpans(api, run)).filter((span) => !span.errorClass);
  expect(answered).toMatchObject(Array(4).fill({ name: 'spare', costUsd: 0.1 }));
});

test('when the fallback fails too, the reason gives both failures', async () => {
  const script = { coder: [failing(429, 'Your monthly quota is spent'), failing(404, 'Unknown')] };
  const { api } = await setUp(script, { models: { coder: 'openai:main', fallback: 'openai:spare' } });
  expect(await api.run()).toMatchObject({
    status: 'failed',
    reason: expect.stringMatching(/quota.*failed too.*does not know spare/),
  });
});
