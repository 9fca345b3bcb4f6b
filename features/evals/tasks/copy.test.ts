import { mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sweep } from '../../../jobs/recovery/sweep.ts';
import { setUpSuite } from '../../../test/support/suite.ts';
import { openTaskCopy } from './copy.ts';
import { findTask, requireTask } from './find.ts';

test('each copy of a task has objects of its own, and goes when it is closed or its owner has died', async () => {
  const { open, store, home } = await setUpSuite();
  const project = await open();
  const within = { ...project, project: open, repositoryIds: async () => [project.repository.id] };
  expect(await findTask(within, { task: 'task-2' })).toBeUndefined();
  const found = await requireTask(within, { task: ' Task-1' });

  const [first, second] = [await openTaskCopy(found), await openTaskCopy(found)];
  await first.workspace.repository.git.text(['hash-object', '-w', '--stdin'], { input: 'title.toUpperCase()' });

  const objects = await second.workspace.repository.git.text(['cat-file', '--batch-all-objects', '--batch']);
  expect(objects).toContain('slugify');
  expect(objects).not.toContain('toUpperCase');
  expect(second.workspace.repository.id).toBe(first.workspace.repository.id);
  expect(second.workspace.repository.id).not.toBe(project.repository.id);

  for (const folder of ['copies', 'worktrees']) mkdirSync(path.join(home, folder, 'copy_dead_1'), { recursive: true });
  await first.close();
  await sweep({ store, env: project.env });
  expect(readdirSync(path.join(home, 'copies'))).toEqual([second.name]);
  expect(readdirSync(path.join(home, 'worktrees'))).toEqual([]);
});
