import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../jobs/project.ts';
import { openStore } from '../store/store.ts';
import { setUp, setUpServer } from './support/burnish.ts';
import { call, finish, write } from './support/model.ts';
import { addRuns, teach } from './support/project.ts';
import { attempts, PROFILE } from './support/sample.ts';

async function projectOf({ home, repo }) {
  const store = await openStore(home);
  onTestFinished(store.close);
  return openProject({ store, env: {} }, repo.root);
}

const timesIn = (requests, text) => requests.map((request) => request.text.split(text).length - 1);

test('a correction reaches the Coder and the Reviewer of a request that shares no word with it', async () => {
  const text = 'We never use f-strings for messages that a user can see. Wrap them in _()';
  const { api, model } = await setUpServer({
    script: { coder: [attempts.clean] },
    settings: { lessons: { holdout: 1 } },
  });
  const { body: lesson } = await api.post('/v1/lessons', { text });
  const run = await api.run({ prompt: 'IntRange should raise straight away if min is greater than max, and say why' });

  expect(run.recalledLessons).toEqual([lesson.id]);
  for (const role of ['coder', 'reviewer']) expect(model.requests[role][0].last).toMatch(/## Corrections.*f-strings/s);
});

test("a run's lesson that holds for any request is recalled, even among many that match the request's words", async () => {
  const text = 'After editing any file, run the formatter';
  const world = await setUpServer({ script: { coder: [attempts.clean] } });
  const project = await projectOf(world);
  await teach(project, text);
  for (let i = 0; i < 30; i++) await teach(project, `A profile of kind ${i} has a fixed slug.`);
  const run = await world.api.run();

  expect(world.model.requests.coder[0].last).toContain(text);
  expect(run.recalledLessons).toHaveLength(8);
});

test('all that people wrote is given while it fits, the pinned first, and what did not fit is named', async () => {
  const world = await setUp({ script: { coder: () => attempts.clean } });
  const project = await projectOf(world);
  const add = (text) =>
    project.store.lessons.add({ repositoryId: project.repository.id, text, surplus: () => [] }, 'person');
  const pinned = await teach(project, 'Queues are drained on Sundays.');
  await project.store.lessons.setPinned(pinned, true);
  const six = Array.from({ length: 6 }, (_, i) => `A slug of kind ${i} is short.`);
  for (const text of six) await add(text);
  expect((await world.cli('run', 'Add a slug')).stderr).not.toContain('did not fit');
  for (const text of six) expect(world.model.requests.coder[0].last).toContain(text);

  const ids = [];
  for (let i = 0; i < 70; i++) ids.push(await add(`Rule ${i} of slugs: ${'keep it plain, '.repeat(30)}`.trim()));
  const { stderr, json: run } = await world.cli('run', 'Add a slug', '--json');
  const [event] = await project.store.events.ofTypes(run.id, ['recalled']);
  const unfit = ids.filter((id) => !run.recalledLessons.includes(id));
  const briefing = world.model.requests.coder[1].last;

  expect(run.recalledLessons).toContain(pinned);
  expect(unfit.length).toBeGreaterThan(10);
  expect(event.omitted.corrections.map(({ id }) => id)).toEqual(expect.arrayContaining(unfit));
  for (const id of unfit) expect(stderr).toContain(id);
  expect(briefing).toContain(`${event.omitted.corrections.length} more did not fit: "`);
  expect(briefing.length).toBeLessThan(24_500);
});

test('a lesson with paths comes once, with its first file, and a withheld one reaches nobody but counts as withheld', async () => {
  const script = {
    coder: [
      call('read_range', { path: 'notes/a.cfg' }),
      write('notes/b.cfg', 'b\n'),
      write('src/profile.js', PROFILE),
      finish(),
    ],
  };
  const world = await setUpServer({ script, files: { 'notes/a.cfg': 'a\n' }, settings: { lessons: { holdout: 1 } } });
  const { api, model } = world;
  const project = await projectOf(world);
  const scoped = async (text, paths) => {
    const id = await teach(project, text);
    await project.store.lessons.amend(id, { paths });
    return id;
  };
  const given = await scoped('Keys go alphabetically.', ['notes/b.*']);
  const withheld = await scoped('Values go unquoted.', ['notes/**']);
  await scoped('Tabs indent.', ['Makefile']);
  await addRuns(project, { count: 5, lessonId: withheld, inTrial: false });
  const run = await api.run();

  expect(timesIn(model.requests.coder, 'Keys go')).toEqual([0, 0, 1, 1]);
  expect(timesIn(model.requests.reviewer, 'Keys go')).toEqual([1]);
  for (const { text } of [...model.requests.coder, ...model.requests.reviewer])
    expect(text).not.toMatch(/Values go|Tabs indent/);
  expect(run.recalledLessons).toEqual([given]);
  expect((await api.get(`/v1/lessons/${withheld}`)).runs[0]).toMatchObject({ runId: run.id, withheld: true });
  expect((await api.events(run.id)).filter(({ type }) => type === 'lessons')).toMatchObject([
    { lessons: [{ id: given }] },
  ]);
});

test('a correction that is made after the briefing reaches a follow-up', async () => {
  const coder = [attempts.clean, call('read_range', { path: 'src/slug.js' }), write('src/a.js', '// a\n'), finish()];
  const { api, model } = await setUpServer({ script: { coder } });
  const { id } = await api.run();
  await api.post('/v1/lessons', { text: 'Comments end in a full stop.' });
  await api.reply(id, 'Add a note');
  expect(timesIn(model.requests.coder, 'a full stop')).toEqual([0, 1, 1, 1]);
});

test('another agent as the Coder hears of such a correction too', async () => {
  const files = { 'agent.sh': 'if grep -q "full stop"; then echo told; else echo untold; fi >> heard.txt\n' };
  const { api, repo } = await setUpServer({ files, settings: { coder: { command: 'sh agent.sh' }, checks: {} } });
  const { id } = await api.run();
  await api.post('/v1/lessons', { text: 'Comments end in a full stop.' });
  const { commit } = await api.reply(id, 'Add a note');
  expect(repo.git('show', `${commit}:heard.txt`)).toBe('untold\ntold');
});

test('a withheld lesson that a person then pins reaches the follow-up', async () => {
  const coder = [attempts.clean, write('notes.md', 'A note\n'), finish()];
  const world = await setUpServer({ script: { coder }, settings: { lessons: { holdout: 1 } } });
  const { api, model } = world;
  const project = await projectOf(world);
  const text = 'After editing any file, run the formatter';
  const lessonId = await teach(project, text);
  await addRuns(project, { count: 5, lessonId, inTrial: false });
  const { id } = await api.run();
  await api.post(`/v1/lessons/${lessonId}/pin`);
  await api.reply(id, 'Add a note');

  const hasIt = (requests) => requests.map((request) => request.text.includes(text));
  expect([hasIt(model.requests.coder), hasIt(model.requests.reviewer)]).toEqual([
    [false, true, true],
    [false, true],
  ]);
});
