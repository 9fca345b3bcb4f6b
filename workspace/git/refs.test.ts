import { expect, it } from 'vitest';
import { opened } from '../../test/support/checkout.ts';
import { repository } from '../../test/support/repository.ts';
import { outwaitingOtherGits } from './locks.ts';
import { advanceBranch, fetchTarget, keepRef, rewriteBranch, writeNote } from './refs.ts';

it('rewrites a branch only from where it was expected, and never one that is checked out', async () => {
  const repo = repository({ a: '1' });
  const [to, from] = [repo.commit({ a: '2' }), repo.commit({ a: '3' })];
  repo.git('branch', 'work');
  repo.git('branch', 'moved', 'main~2');
  const rewrite = (branch) => rewriteBranch(opened(repo.root), { branch, from, to });
  const answers = await Promise.all(['work', 'moved', 'main', 'deleted'].map(rewrite));
  expect([...answers, await rewrite('work')]).toEqual([true, false, false, false, true]);
  expect(repo.git('rev-parse', 'work', 'main')).toBe(`${to}\n${from}`);
});

it.each([
  ['refs/heads/work', (checkout, commit) => advanceBranch(checkout, 'work', commit)],
  ['refs/notes/burnish', (checkout, commit) => writeNote(checkout, commit, 'reward')],
  ['refs/remotes/origin/main', (checkout) => fetchTarget(checkout, 'origin/main')],
])("waits while the user's git holds the lock of %s", async (ref, write) => {
  const repo = repository({ a: '' });
  repo.git('remote', 'add', 'origin', repository({ b: '' }).root);
  const lock = `.git/${ref}.lock`;
  repo.save({ [lock]: '' });
  let tries = 0;
  const exclusively = (work) =>
    outwaitingOtherGits(() => {
      if (++tries === 2) repo.save({ [lock]: null });
      return work();
    });
  await write({ ...opened(repo.root), exclusively }, repo.git('rev-parse', 'HEAD'));
  expect([tries, repo.git('for-each-ref', '--format=%(refname)', ref)]).toEqual([2, ref]);
});

it("fetches without pruning the user's tags or moving their branches", async () => {
  const upstream = repository({ a: '' });
  const repo = repository({ b: '' });
  repo.git('remote', 'add', 'origin', upstream.root);
  repo.git('config', 'remote.origin.fetch', '+refs/heads/main:refs/heads/mine');
  for (const key of ['fetch.prune', 'fetch.pruneTags']) repo.git('config', key, 'true');
  for (const kind of ['tag', 'branch']) repo.git(kind, 'mine');
  const before = repo.git('show-ref', 'mine');
  await fetchTarget(opened(repo.root), 'origin/main');
  expect([repo.git('show-ref', 'mine'), repo.git('rev-parse', 'origin/main')]).toEqual([
    before,
    upstream.git('rev-parse', 'main'),
  ]);
});

it('keeps a ref only to a whole commit, whatever has become of the ref that it kept last', async () => {
  const repo = repository({ a: '1' });
  const checkout = { ...opened(repo.root), checkoutId: 1 };
  const [whole, broken] = [repo.commit({ a: '2' }), repo.commit({ a: '3' })];
  const blob = repo.git('rev-parse', 'HEAD:a');
  repo.git('update-ref', 'HEAD', whole);
  repo.save({ [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: null });

  await keepRef(checkout, 'first', whole);
  await keepRef(checkout, 'broken', broken);
  repo.git('update-ref', '-d', 'refs/burnish/first');
  await keepRef(checkout, 'second', whole);
  expect(repo.git('for-each-ref', '--format=%(refname)', 'refs/burnish')).toBe('refs/burnish/second');
});
