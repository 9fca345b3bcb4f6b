import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { opened } from '../../test/support/checkout.ts';
import { repository, scratch } from '../../test/support/repository.ts';
import { replayCommits } from './replay.ts';

const TEXT = '1\n2\n3\n4\n5\n6\n7\n8\n';

/** A branch of `changes`, while main moves on by `upstream`. */
function diverged(changes, upstream) {
  const repo = repository({ 'a.txt': TEXT, 'b.txt': 'b\n' });
  const base = repo.git('rev-parse', 'HEAD');
  repo.git('switch', '--quiet', '--create', 'work');
  const tip = changes.map((change, i) => repo.commit(change, `Step ${i}\n\nIts reason.`)).at(-1);
  repo.git('switch', '--quiet', 'main');
  const onto = repo.commit(upstream);
  return { repo, replay: () => replayCommits(opened(repo.root), { base, tip, onto }) };
}

it('replays each commit with its message and author, through a rename, and touches nothing', async () => {
  const { repo, replay } = diverged([{ 'a.txt': TEXT.replace('1', 'one') }, { 'b.txt': null, 'c.txt': 'c' }], {
    'a.txt': null,
    'moved.txt': TEXT.replace('8', 'eight'),
  });
  repo.save({ 'moved.txt': 'uncommitted' });
  const state = () => [repo.git('status', '-vv'), repo.git('show-ref')];
  const before = state();

  const { commits } = await replay();
  const log = (range, format) => repo.git('log', '--reverse', `--format=${format}`, range);
  expect(log(`main..${commits[1]}`, '%H')).toBe(commits.join('\n'));
  expect(log(`main..${commits[1]}`, '%an %ad %B')).toBe(log('main..work', '%an %ad %B'));
  expect(repo.git('ls-tree', '--name-only', commits[1])).toBe('c.txt\nmoved.txt');
  expect(repo.git('show', `${commits[1]}:moved.txt`)).toMatch(/^one\n.*eight$/s);
  expect(state()).toEqual(before);
});

it("names the conflicting files, whatever merge driver the branch's attributes ask for", async () => {
  const { repo, replay } = diverged(
    [{ '.gitattributes': 'a.txt merge=mine\nb.txt merge=union\n' }, { 'a.txt': 'ours', 'b.txt': 'ours' }],
    { 'a.txt': 'theirs', 'b.txt': 'theirs' },
  );
  const marker = path.join(scratch(), 'ran');
  repo.git('config', 'merge.mine.driver', `touch ${marker}`);
  expect(await replay()).toEqual({ status: 'conflict', files: ['a.txt', 'b.txt'] });
  expect(existsSync(marker)).toBe(false);
});

it('keeps a commit whose change has landed meanwhile', async () => {
  const { repo, replay } = diverged([{ 'b.txt': 'same' }], { 'b.txt': 'same' });
  const { commits } = await replay();
  expect([commits.length, repo.git('diff', 'main', commits[0])]).toEqual([1, '']);
});
