import { expect, test } from 'vitest';
import {
  addAgentLesson,
  addLesson,
  enforceGuard,
  getLesson,
  pinLesson,
  retireLesson,
} from '../../app/learning/lessons.ts';
import { surplusOver } from '../../memory/lessons/curation.ts';
import { addRuns, call, projectWith, teach } from '../../test/support/project.ts';
import { curateLessons } from './lessons.ts';

const BRANCH = 'burnish/learnings';

async function curating(files) {
  const { repo, store, open } = await projectWith(files);
  const project = await open();
  const read = (id) => call(getLesson, { id }, project);
  return {
    repo,
    store,
    project,
    read,
    change: (id, operation) => call(operation, { id }, project),
    fates: (...ids) => Promise.all(ids.map(async (id) => (await read(id)).retiredBecause)),
    night: async () => curateLessons({ project: await open(), now: new Date(), signal: new AbortController().signal }),
  };
}

test('a harmful lesson is retired for good, unless it is pinned', async () => {
  const { store, project, night, change, fates } = await curating();
  const ids = [await teach(project, 'Skip tests.', 'harmful'), await teach(project, 'Guess.', 'harmful')];
  await change(ids[1], pinLesson);
  expect((await night()).summary).toBe('1 active, 1 retired as harmful');

  await store.lessons.edit(await addRuns(project), { add: [{ text: 'skip tests', replaces: ids }], retire: ids });
  expect(await fates(...ids)).toEqual(['harmful', null]);
  expect(await store.lessons.active(project.repository.id)).toHaveLength(1);
});

test("an agent's lesson is retired like a run's, pins nothing, and does not undo a person's word", async () => {
  const { project, change, fates } = await curating({ 'burnish.json': '{ "lessons": { "budget": 1 } }' });
  const record = (text) => call(addAgentLesson, { text }, project);
  const { id } = await record('Guess.');
  expect(await record('guess')).toMatchObject({ id, source: 'agent', pinned: false });
  await change(id, retireLesson);
  await expect(record('Guess!')).rejects.toThrow('is retired (person)');

  const unproven = await record('Skip tests.');
  await call(addLesson, { text: 'Mine.' }, project);
  expect(await fates(unproven.id)).toEqual(['budget']);
  await expect(record('One more.')).rejects.toThrow('raise lessons.budget');
});

test('only runs in the trial that ended on their merits are evidence, and a withheld run is no use', async () => {
  const { store, project, read } = await curating();
  const lessonId = await teach(project, 'Round late.');
  for (const status of ['succeeded', 'needs_human', 'failed', 'cancelled'])
    await addRuns(project, { lessonId, status });
  await addRuns(project, { lessonId, inTrial: false });
  const run = await addRuns(project, { lessonId, withheld: true });
  await store.lessons.noteDraws(run.id, [{ lessonId, inTrial: false, withheld: false }]);

  expect(await read(lessonId)).toMatchObject({
    uses: 5,
    trial: { shown: { runs: 2, successes: 1 }, withheld: { runs: 1, successes: 1 } },
    standing: 'unproven',
  });
  expect((await store.runs.get(run.id)).recalledLessons).toEqual([]);
});

test("the budget holds at every edit, at the cost of the unproven, and never of people's lessons", async () => {
  const { store, project, fates } = await curating({ 'burnish.json': '{ "lessons": { "budget": 2 } }' });
  const [proven, idle] = [await teach(project, 'Proven.', 'proven'), await teach(project, 'Idle.')];
  const edits = { add: [{ text: 'New.', replaces: [] }], retire: [], surplus: surplusOver(2) };
  await store.lessons.edit(await addRuns(project), edits);
  expect(await fates(proven, idle)).toEqual([null, 'budget']);

  for (const text of ['Mine.', 'Ours.']) await call(addLesson, { text }, project);
  await expect(call(addLesson, { text: 'One more.' }, project)).rejects.toThrow('raise lessons.budget');
  expect((await store.lessons.active(project.repository.id)).map(({ text }) => text)).toEqual(['Ours.', 'Mine.']);
});

test('proven lessons are one commit on the target, which follows it, and leaves the checkout alone', async () => {
  const { repo, project, night, change } = await curating({ 'Learnings.md': '- Old\r\n' });
  const first = await teach(project, 'Round late.', 'proven');
  await teach(project, 'Unproven.');
  repo.save({ 'Learnings.md': 'A draft' });
  expect((await night()).counts.proposed).toBe(1);
  const tip = repo.git('rev-parse', BRANCH);
  expect((await night()).counts.proposed).toBe(0);
  expect([repo.git('rev-parse', BRANCH), repo.git('status', '--short')]).toEqual([tip, ' M Learnings.md']);

  const moved = repo.commit({ 'Learnings.md': '- New\r\n' });
  const second = await teach(project, 'Log in UTC.', 'proven');
  await night();
  expect(repo.git('rev-parse', `${BRANCH}^`)).toBe(moved);
  expect(repo.git('show', `${BRANCH}:Learnings.md`)).toBe(
    '- New\r\n\r\n## Proven lessons\r\n\r\n- Round late.\r\n- Log in UTC.',
  );

  for (const id of [first, second]) await change(id, retireLesson);
  await night();
  expect(repo.git('rev-parse', BRANCH)).toBe(moved);
});

test.each(['--no-ff', '--squash'])('a lesson merged with %s and deleted the same day is gone for good', async (how) => {
  const { repo, project, night, fates } = await curating();
  const id = await teach(project, 'Round late.', 'proven');
  await night();
  repo.git('merge', '--quiet', '--no-commit', how, BRANCH);
  repo.commit({});
  repo.commit({ 'learnings.md': null });

  await night();
  expect(await fates(id)).toEqual(['adopted']);
  expect(repo.git('diff', `main...${BRANCH}`)).toBe('');
});

test("a person's commit on the branch stays, what it deletes is declined, and a deleted branch is not made again", async () => {
  const { repo, project, night, fates } = await curating();
  const ids = [await teach(project, 'Round late.', 'proven'), await teach(project, 'Log in UTC.', 'proven')];
  await night();
  repo.git('switch', '--quiet', BRANCH);
  const theirs = repo.commit({ 'learnings.md': '- Log in UTC.\n' });
  repo.git('switch', '--quiet', 'main');
  await teach(project, 'Use pnpm.', 'proven');

  expect((await night()).warnings).toEqual([expect.stringContaining("commits of a person's")]);
  expect([repo.git('rev-parse', BRANCH), await fates(...ids)]).toEqual([theirs, ['declined', null]]);

  repo.git('branch', '-D', BRANCH);
  await night();
  expect(repo.git('show', `${BRANCH}:learnings.md`)).toBe('# Learnings\n\n## Proven lessons\n\n- Use pnpm.');
});

test('a guard whose lines people keep is reported and made advice, and stays enforced once a person says so', async () => {
  const { repo, project, night, read, change } = await curating();
  const guard = { language: 'python', rule: { pattern: 'print($$$)' } };
  const { id } = await call(addLesson, { text: 'Do not print.', guard }, project);
  for (const n of [1, 2, 3]) repo.commit({ [`${n}.py`]: `print(${n})\n` });

  expect(await night()).toMatchObject({
    summary: '1 active, 1 back to advice',
    counts: { demoted: 1 },
    warnings: [expect.stringMatching(new RegExp(`People have kept .* burnish lessons enforce ${id}$`))],
  });
  expect((await read(id)).guard).toMatchObject({ enforced: false, why: expect.stringContaining('3 of the last 3') });

  await change(id, enforceGuard);
  expect((await night()).summary).toBe('1 active');
  expect((await read(id)).guard).toMatchObject({ enforced: true, why: null });
});

test.each([
  [
    'a guard',
    { guard: { language: 'javascript', rule: { pattern: 'eval($A)' }, enforced: true, why: null, replay: null } },
  ],
  ['paths', { paths: ['src'] }],
])('a proven lesson with %s is not handed over to learnings.md, which cannot hold that', async (_, changes) => {
  const { repo, store, project, night, fates } = await curating({ 'learnings.md': '- Round late.\n' });
  const ids = [await teach(project, 'Round late.', 'proven'), await teach(project, 'Never eval.', 'proven')];
  for (const id of ids) await store.lessons.amend(id, changes);
  await night();
  expect([await fates(...ids), repo.git('branch', '--list', BRANCH)]).toEqual([[null, null], '']);
});
