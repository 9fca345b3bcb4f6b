import { copyFileSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { burnish, setUp } from './support/burnish.ts';
import { finish, together, write } from './support/model.ts';
import { repository, scratch } from './support/repository.ts';
import { attempts } from './support/sample.ts';

const note = (text) => together(write('NOTES.md', text), finish('Add notes'));

test('the record follows a move, a second checkout, and a new clone with only a backup', async () => {
  const coder = [attempts.duplicate, attempts.clean, note('second'), note('followed'), note('restored')];
  const { repo, home, place, cli, serve } = await setUp({ script: { coder } });
  const at = (cwd, ...args) => burnish([...args, '--json'], { ...place, cwd }).then(({ json }) => json);
  const git = (root, ...args) => repository().git('-C', root, ...args);
  const [remote, moved, second] = ['shop.git', 'shop2', 'second'].map((name) => path.join(scratch(), name));
  repo.commit({});
  repo.git('clone', '--quiet', '--bare', '.', remote);
  const { json: run } = await cli('run', 'Add profileUrl', '--json');
  await cli('lessons', 'add', 'Keep each URL helper in a file of its own.');

  renameSync(repo.root, moved);
  git('.', 'clone', '--quiet', repository({ 'blog.js': '' }).root, repo.root);
  expect([(await at(repo.root, 'show')).items, (await at(repo.root, 'lessons')).items]).toEqual([[], []]);
  expect(await at(moved, 'show', run.id)).toMatchObject({ repo: moved });

  git('.', 'clone', '--quiet', remote, second);
  const other = await at(second, 'run', 'Add notes');
  const api = await serve('--repo', second, '--no-nightly');
  const [lesson] = (await api.get('/v1/lessons')).items;
  expect((await api.get(`/v1/lessons?repo=${lesson.repo}`)).items).toEqual([lesson]);
  const followed = await api.reply(run.id, 'Add notes too.');
  await api.kill('SIGINT');
  const branchesIn = (root) =>
    git(root, 'for-each-ref', '--format=%(refname:short) %(objectname)', 'refs/heads/burnish');
  expect([moved, second].map(branchesIn)).toEqual([followed, other].map(({ branch, commit }) => `${branch} ${commit}`));

  const exported = async (root) => {
    const { file } = await at(root, 'export', '--format', 'kto', '--out', path.join(scratch(), 'kto.jsonl'));
    return readFileSync(file, 'utf8').replaceAll(path.basename(root), 'NAME');
  };
  const rows = await exported(moved);
  expect(rows.trim().split('\n')).toHaveLength(4);
  await at(moved, 'nightly', '--only', 'backup');
  const [backup] = readdirSync(path.join(home, 'backups'));
  place.env.BURNISH_HOME = scratch();
  copyFileSync(path.join(home, 'backups', backup), path.join(place.env.BURNISH_HOME, 'burnish.db'));
  for (const root of [moved, second, home]) rmSync(root, { recursive: true });

  git('.', 'clone', '--quiet', remote, moved);
  expect(await exported(moved)).toBe(rows);
  expect((await burnish(['show', other.id], { ...place, cwd: moved })).stdout).toContain(`git merge ${other.commit}`);
  const restored = await at(moved, 'run', '--continue', other.id, 'Mend the notes.');
  expect(git(moved, 'log', '--format=%s', restored.branch, '--', 'NOTES.md')).toBe('Add notes\nAdd notes');
});
