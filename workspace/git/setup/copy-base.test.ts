import path from 'node:path';
import { expect, test } from 'vitest';
import { repository, scratch } from '../../../test/support/repository.ts';
import { gitIn } from '../git.ts';
import { copyBase } from './copy-base.ts';
import { readOrigin } from './origin.ts';

test('a copy holds the base and its submodule as they were then, and nothing before or after', async () => {
  const inner = repository({ 'lib.js': 'then' });
  const repo = repository({ 'a.js': 'before' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'vendor/lib');
  const commit = repo.commit({ 'a.js': 'then' });
  repo.save({ 'vendor/lib/lib.js': 'after' });
  repo.git('-C', 'vendor/lib', 'commit', '--all', '--message', 'Later');
  repo.commit({ 'a.js': 'after' });
  repo.git('gc', '--quiet');
  const filter = ['filter.my "own".v2.clean', 'sed "s/\\./;/" # all\n'];
  repo.git('config', ...filter);

  const to = path.join(scratch(), 'copy');
  await copyBase(await readOrigin(gitIn(repo.root), repo.root), { commit, to, packs: scratch() });

  for (const git of [gitIn(to), gitIn(path.join(to, 'vendor/lib'))]) {
    const objects = await git.text(['cat-file', '--batch-all-objects', '--batch']);
    expect(objects.match(/^(before|then|after)$/gm)).toEqual(['then']);
    expect(await git.text(['fsck', '--strict'])).toBe('');
  }
  expect(await gitIn(to).text(['config', '--local', filter[0]])).toBe(filter[1]);
  expect(await gitIn(to).text(['rev-list', '--all'])).toBe(commit);
});
