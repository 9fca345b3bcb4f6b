import { expect, test, vi } from 'vitest';
import { repository } from '../../test/support/repository.ts';
import { gitIn } from './git.ts';
import { defaultRemote, treeOf } from './refs.ts';

test('git is asked once about a hash, and every time about a name that may move', async () => {
  const repo = repository({ 'a.txt': 'a' });
  const git = gitIn(repo.root);
  const asked = vi.spyOn(git, 'text');
  const [first, tree] = repo.git('rev-parse', 'HEAD', 'HEAD^{tree}').split('\n');
  expect([await treeOf(git, first), await treeOf(git, first)]).toEqual([tree, tree]);
  expect(asked).toHaveBeenCalledOnce();

  expect(await treeOf(git, 'main')).toBe(tree);
  repo.commit({ 'a.txt': 'b' });
  expect(await treeOf(git, 'main')).toBe(repo.git('rev-parse', 'HEAD^{tree}'));
});

test('a commit that was missing is found once it has been fetched', async () => {
  const [here, there] = [repository({ 'a.txt': 'a' }), repository({ 'b.txt': 'b' })];
  const git = gitIn(here.root);
  const [commit, tree] = there.git('rev-parse', 'HEAD', 'HEAD^{tree}').split('\n');
  await expect(treeOf(git, commit)).rejects.toThrow('rev-parse failed');
  here.git('fetch', '--quiet', there.root, 'main');
  expect(await treeOf(git, commit)).toBe(tree);
});

test('a change to the remotes shows at once', async () => {
  const repo = repository({ 'a.txt': 'a' });
  expect(await defaultRemote(gitIn(repo.root))).toBeUndefined();
  repo.git('remote', 'add', 'first', '../elsewhere');
  expect(await defaultRemote(gitIn(repo.root))).toBe('first');
  repo.git('remote', 'rename', 'first', 'other');
  expect(await defaultRemote(gitIn(repo.root))).toBe('other');
});
