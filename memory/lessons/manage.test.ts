import { expect, test } from 'vitest';
import { projectWith, teach } from '../../test/support/project.ts';
import { addLesson, changeLesson, editLesson, lessonHistory, restoreLesson } from './manage.ts';

async function managing(budget = 200) {
  const { store, open } = await projectWith({ 'burnish.json': JSON.stringify({ lessons: { budget } }) });
  const project = await open();
  const named = (id) => ({ id, repositoryIds: [project.repository.id] });
  return {
    project,
    read: (id) => lessonHistory(store, named(id)),
    retire: (id) => changeLesson(store, named(id), 'retire'),
    active: async () => (await store.lessons.active(project.repository.id)).map(({ text }) => text),
  };
}

test("evidence stays with its words, and an edit takes no other lesson's place", async () => {
  const { project, read, active } = await managing(2);
  const id = await teach(project, 'round late', 'proven');
  await teach(project, 'Log in UTC.');
  expect(await editLesson(project, id, 'Round late.')).toMatchObject({ id, standing: 'proven', pinned: false });

  const edited = await editLesson(project, id, 'Round early.');
  expect(await read(edited.id)).toMatchObject({ source: 'person', effect: null, replaces: [id] });
  expect(await read(id)).toMatchObject({ text: 'Round late.', standing: 'proven', replacedBy: edited.id });
  await teach(project, 'Round late.');
  expect(await active()).toEqual(['Round early.', 'Log in UTC.']);

  expect(await editLesson(project, id, 'Round early.')).toEqual(edited);
  await expect(editLesson(project, id, 'Never round.')).rejects.toThrow(`Edit ${edited.id}`);
});

test("an edit into another lesson's words merges the two", async () => {
  const { project, active } = await managing();
  const [kept, merged] = [await teach(project, 'Round late.'), await teach(project, 'Round at the end.')];
  expect(await editLesson(project, merged, 'round late')).toMatchObject({ id: kept, pinned: true });
  expect(await active()).toEqual(['Round late.']);
});

test("only a person's retirement is undone, and only where there is room and no twin", async () => {
  const { project, read, retire } = await managing(1);
  const id = await teach(project, 'Round late.');
  const before = await read(id);
  await retire(id);
  await restoreLesson(project, id);
  expect(await read(id)).toEqual(before);

  await retire(id);
  const twin = await addLesson(project, 'Round late.');
  await expect(restoreLesson(project, id)).rejects.toThrow('says the same');
  await editLesson(project, twin.id, 'Log in UTC.');
  await expect(restoreLesson(project, id)).rejects.toThrow('no room');
  expect((await read(id)).retiredBecause).toBe('person');

  const wrong = await teach(project, 'Guess.');
  await project.store.lessons.retire({ repositoryId: project.repository.id, ids: [wrong], because: 'wrong' });
  await expect(restoreLesson(project, wrong)).rejects.toThrow('not retired by a person');
});
