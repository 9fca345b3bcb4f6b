import { expect, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { learn } from './support/model.ts';
import { attempts } from './support/sample.ts';

test('a lesson is recalled by the next request that it bears on, and by no other', async () => {
  const text = 'Build every URL slug with slugify from src/slug.js.';
  const { api, model } = await setUpServer({ script: { coder: () => attempts.clean, memory: [learn({ text })] } });
  const first = await api.run();
  const related = await api.run({ prompt: 'Give articles readable URLs' });
  const unrelated = await api.run({ prompt: 'Add a retry to the mail sender' });

  const [lesson] = (await api.get('/v1/lessons')).items;
  expect(lesson).toMatchObject({ text, runId: first.id, status: 'active', uses: 1 });
  expect([first, related, unrelated].map((run) => run.recalledLessons)).toEqual([[], [lesson.id], []]);
  expect(model.requests.coder.map((request) => request.text.includes(text))).toEqual([false, true, false]);
});

test('a newer lesson replaces an older one, which stays on record', async () => {
  const supersede = ({ last }) =>
    learn({ text: 'Slugs come from the CMS now.', replaces: /\[(\w+)\] Slugs/.exec(last)[1] });
  const memory = [learn({ text: 'Slugs come from slugify.' }), supersede];
  const { api, model } = await setUpServer({ script: { coder: () => attempts.clean, memory } });
  for (let i = 0; i < 3; i++) await api.run();

  const [newer, older] = (await api.get('/v1/lessons')).items;
  expect(older).toMatchObject({ status: 'retired', replacedBy: newer.id });
  expect(model.requests.coder[2].text).toContain(newer.text);
  expect(model.requests.coder[2].text).not.toContain(older.text);
});

test('a run teaches at most three lessons', async () => {
  const lessons = ['a', 'b', 'c', 'd'].map((text) => ({ text }));
  const { api } = await setUpServer({
    script: { coder: [attempts.clean], memory: [learn(...lessons), learn(...lessons.slice(1))] },
  });
  await api.run();
  expect((await api.get('/v1/lessons')).items.map((lesson) => lesson.text)).toEqual(['d', 'c', 'b']);
});

test('the Coder is briefed with the rules however they were saved, and the nearest helper', async () => {
  const files = {
    'agents.md': Buffer.from('\uFEFFName things plainly.\r\n', 'utf16le'),
    '.cursor/rules/style.mdc': '\uFEFFPrefer const.\r\n',
  };
  const { api, model } = await setUpServer({ script: { coder: () => attempts.clean }, files });
  await api.run();

  for (const expected of ['Name things plainly.\n', 'Prefer const.\n', 'slugify (src/slug.js:1)'])
    expect(model.requests.coder[0].last).toContain(expected);
  expect(model.requests.reviewer[0].last).toContain('Name things plainly.');
});

test('an exemplar from the settings is the example, and huge rules are cut to the budget', async () => {
  const files = { 'AGENTS.md': 'Be good. '.repeat(50_000), 'docs/sample.js': '// the house style\n' };
  const { api, model } = await setUpServer({
    script: { coder: [attempts.clean] },
    files,
    settings: { exemplars: ['docs/*.js'] },
  });
  await api.run();
  expect(model.requests.coder[0].last).toMatch(/Read AGENTS\.md for the rest.*the house style/s);
  expect(model.requests.coder[0].last.length).toBeLessThan(25_000);
});

test('of 2,000 uncommitted notes the one that matters reaches the prompt, once, and the omissions are told', async () => {
  const wanted = 'A profile slug never holds a dot.';
  const notes = Array.from({ length: 1999 }, (_, i) => `- The name of queue ${i} is fixed.\n`);
  const { api, model, repo } = await setUpServer({ script: { coder: [attempts.clean] } });
  repo.save({ 'LEARNINGS.md': `${notes.join('')}- ${wanted}\n` });
  await api.post('/v1/lessons', { text: wanted });
  const run = await api.run();

  const briefing = model.requests.coder[0].last;
  expect(briefing.split(wanted)).toHaveLength(2);
  expect(briefing).toMatch(/notes\n\n- \(LEARNINGS\.md\) A profile slug.*1992 more, less relevant/s);
  expect((await api.events(run.id)).find(({ type }) => type === 'recalled').omitted.entries).toBe(1992);
});
