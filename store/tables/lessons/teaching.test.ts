import { expect, test } from 'vitest';
import { openProject } from '../../../jobs/project.ts';
import { addRuns, projectWith } from '../../../test/support/project.ts';

test("a person's first word on what a run had taught is no repeat, and their second is", async () => {
  const { repo, store } = await projectWith({ 'a.js': '' });
  const project = await openProject({ store, env: {} }, repo.root);
  const { repository } = project;
  const { id: runId } = await addRuns(project);
  const text = 'Export new types from the index.';
  await store.lessons.edit({ id: runId, repositoryId: repository.id }, { add: [{ text, replaces: [] }], retire: [] });

  for (const key of ['first', 'second']) {
    await store.signals.add([
      { repositoryId: repository.id, key, kind: 'rejection', runId, remarks: [{ words: key }] },
    ]);
    const { id, at } = await store.signals.withKey(repository.id, key);
    const citations = [{ signal: 'rejection', at, words: key, code: [] }];
    await store.signals.settle([id], { add: [{ text, replaces: [], citations }], retire: [] });
  }

  const [{ source, citations }] = await store.lessons.active(repository.id);
  expect([source, ...citations.map(({ repeat }) => repeat)]).toEqual(['correction', undefined, true]);
});
