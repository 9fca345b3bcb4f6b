import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../jobs/project.ts';
import { openStore } from '../../store/store.ts';
import { repository, scratch } from '../../test/support/repository.ts';
import { createHistory } from './history.ts';

/** Each question is asked as by a new process, of one cache. */
async function setUp(files = { 'a.ts': '0' }) {
  const repo = repository(files);
  const store = await openStore(scratch());
  onTestFinished(() => store.close());
  const open = async (root = repo.root, env = {}) => createHistory(await openProject({ store, env }, root));
  const recent = async (commit = 'HEAD', root = repo.root) => (await open(root)).recent(commit, 50);
  let edits = 0;
  const edit = (names, message) => repo.commit(Object.fromEntries(names.map((name) => [name, `${++edits}`])), message);
  function clone(...options) {
    const folder = scratch();
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.git('clone', '--quiet', ...options, `file://${repo.root}`, folder);
    return folder;
  }
  return { repo, store, open, recent, edit, clone };
}

const told = (commits) => commits.map(({ subject, files }) => `${subject}: ${files.join(' ')}`);
const LINES = Array.from({ length: 30 }, (_, i) => `line ${i}\n`).join('');

test('history has the commits of people, newest first, without merges, bots or the first import', async () => {
  const { repo, recent, edit } = await setUp();
  expect(await recent()).toEqual([]);
  repo.git('switch', '--quiet', '--create', 'side');
  edit(['b.ts'], 'On a branch\n\nWith a body.');
  repo.git('switch', '--quiet', 'main');
  repo.git('merge', '--quiet', '--no-ff', '--message', 'Merge side', 'side');
  edit(['a.ts'], 'Bump');
  repo.git('commit', '--quiet', '--amend', '--no-edit', '--author', 'dependabot[bot] <1@example.invalid>');
  repo.git('commit', '--quiet', '--allow-empty', '--message', 'Nothing');
  edit(['a.ts', 'b.ts'], 'Both');
  expect(told(await recent())).toEqual(['Both: a.ts b.ts', 'Nothing: ', 'On a branch: b.ts']);
});

test('files go by their present names, through edited renames and swaps, and those that are gone are left out', async () => {
  const { repo, recent } = await setUp({ 'old.ts': LINES, 'gone.ts': 'x' });
  const before = repo.commit({ 'old.ts': `${LINES}1`, 'gone.ts': 'y' }, 'Edit');
  repo.commit({ 'old.ts': null, 'middle.ts': `${LINES}2`, 'gone.ts': null }, 'Move');
  repo.commit({ 'middle.ts': null, 'src/new.ts': `${LINES}2` }, 'Move again');
  repo.commit({ 'old.ts': 'another file' }, 'Reuse the name');
  expect(told(await recent())).toEqual([
    'Reuse the name: old.ts',
    'Move again: src/new.ts',
    'Move: src/new.ts',
    'Edit: src/new.ts',
  ]);
  expect(told(await recent(before))).toEqual(['Edit: gone.ts old.ts']);
});

test('a branch that began before a rename counts for the new name', async () => {
  const { repo, recent } = await setUp({ 'old.ts': LINES });
  repo.git('branch', 'side');
  repo.commit({ 'old.ts': null, 'new.ts': LINES }, 'Move');
  repo.git('switch', '--quiet', 'side');
  repo.commit({ 'old.ts': `${LINES}more` }, 'Edit');
  repo.git('merge', '--quiet', '--no-edit', 'main');
  expect(told(await recent()).sort()).toEqual(['Edit: new.ts', 'Move: new.ts']);
});

test('a rewritten commit is forgotten at once', async () => {
  const { repo, recent, edit } = await setUp();
  edit(['a.ts'], 'First wording');
  await recent();
  repo.git('commit', '--quiet', '--amend', '--message', 'Second wording');
  expect(told(await recent())).toEqual(['Second wording: a.ts']);
});

test('only commits that are new are read', async () => {
  const { repo, store, recent, edit } = await setUp();
  const first = edit(['a.ts'], 'One');
  await recent();
  const { id } = (await openProject({ store, env: {} }, repo.root)).repository;
  const stored = (await store.cache.indexedCommits.get(id, [first])).get(first);
  await store.cache.indexedCommits.clear(id);
  await store.cache.indexedCommits.put(id, new Map([[first, { ...stored, subject: 'From the cache' }]]));
  edit(['a.ts'], 'Two');
  expect(told(await recent())).toEqual(['Two: a.ts', 'From the cache: a.ts']);
});

test('the edge of a shallow clone is not taken to have added every file, also once the clone is deepened', async () => {
  const { repo, recent, edit, clone } = await setUp({ 'a.ts': '0', 'b.ts': '0' });
  for (const message of ['One', 'Two', 'Three']) edit(['a.ts'], message);
  const shallow = clone('--depth=2');
  expect(told(await recent('HEAD', shallow))).toEqual(['Three: a.ts']);
  repo.git('-C', shallow, 'fetch', '--quiet', '--unshallow');
  expect(told(await recent('HEAD', shallow))).toEqual(['Three: a.ts', 'Two: a.ts', 'One: a.ts']);
});

test.each([
  ['blob:none', ['Move: c.ts', 'Edit: ']],
  ['tree:0', ['Move: ', 'Edit: ']],
])('a partial clone (%s) is read without fetching', async (filter, expected) => {
  const { repo, recent, clone } = await setUp({ 'a.ts': LINES });
  repo.commit({ 'a.ts': `${LINES}1` }, 'Edit');
  repo.commit({ 'a.ts': null, 'c.ts': `${LINES}2` }, 'Move');
  const partial = clone(`--filter=${filter}`);
  const objects = () => repo.git('-C', partial, 'count-objects', '--verbose');
  const before = objects();
  expect(told(await recent('HEAD', partial))).toEqual(expected);
  expect(objects()).toBe(before);
});

test.each([
  ['a file', 'HEAD^:a.ts', ['Move: c.ts', 'Edit: ']],
  ['a tree', 'HEAD^^{tree}', ['Move: ', 'Edit: ']],
  ['a commit', 'HEAD^^', []],
])('a clone that has lost %s of the past tells what it still can', async (_, lost, expected) => {
  const { repo, open } = await setUp({ 'a.ts': LINES });
  repo.commit({ 'a.ts': `${LINES}1` }, 'Edit');
  repo.commit({ 'a.ts': null, 'c.ts': `${LINES}2` }, 'Move');
  const history = await open();
  const object = repo.git('rev-parse', lost);
  rmSync(path.join(repo.root, '.git', 'objects', object.slice(0, 2), object.slice(2)));
  expect(told(await history.recent('HEAD', 5))).toEqual(expected);
});

test('odd names and messages are read as they are', async () => {
  const { repo, recent, edit } = await setUp();
  const names = ['-n', 'R100', 'a'.repeat(40), 'line\nbreak "q".ts', 'ünï cödé.ts'];
  edit(names, '%H "quoted" \\ 日本語');
  repo.save({ 'a.ts': 'silent' });
  repo.git('commit', '--quiet', '--all', '--allow-empty-message', '--message', '');
  expect(told(await recent())).toEqual([': a.ts', `%H "quoted" \\ 日本語: ${names.join(' ')}`]);
});

test('a commit of more than 100 files says nothing of any, but its renames are followed', async () => {
  const { repo, recent } = await setUp({ 'old.ts': LINES });
  const many = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}.ts`, text + i]));
  repo.commit({ 'old.ts': `${LINES}1`, ...many(99, 'a') }, 'At the limit');
  repo.commit({ 'old.ts': null, 'new.ts': `${LINES}1`, ...many(100, 'b') }, 'Past it');
  const [past, at] = await recent();
  expect([past.files, at.files.length, at.files.at(-1)]).toEqual([[], 100, 'new.ts']);
});

test('hidden files and secrets are not shown, even if they were indexed before they were known as such', async () => {
  const { repo, open, recent, edit } = await setUp();
  for (let i = 0; i < 5; i++) edit(['a.ts', 'private/plan.ts'], 'Log in with hunter2hunter2hunter2');
  edit(['private/plan.ts'], 'Buy the rival');
  edit(['a.ts', 'private/plan.ts'], 'Follow plan.ts');
  await recent();
  repo.save({ '.burnishignore': 'private/\n' });
  const history = await open(repo.root, { SHOP_TOKEN: 'hunter2hunter2hunter2' });
  expect(told(await history.recent('HEAD', 1))).toEqual(['Log in with [redacted]: a.ts']);
  expect(await history.companions('HEAD', ['a.ts'])).toEqual([]);
  expect(await history.companions('HEAD', ['private/plan.ts'])).toEqual([]);
});

test('a companion nearly always changes with a file, and often enough to be no accident', async () => {
  const { open, edit } = await setUp();
  for (let i = 0; i < 3; i++) edit(['schema.ts', 'schema.sql', 'a.ts'], 'Add a column');
  const early = edit(['a.ts'], 'Other work');
  for (let i = 0; i < 3; i++) edit(['schema.ts', 'schema.sql'], 'Add a column');
  const history = await open();
  expect(await history.companions('HEAD', ['schema.ts', 'new.ts'])).toEqual([
    { file: 'schema.sql', with: 'schema.ts', together: 6, of: 6 },
  ]);
  expect(await history.companions('HEAD', ['schema.ts', 'schema.sql'])).toEqual([]);
  expect(await history.companions(early, ['schema.ts'])).toEqual([]);
});
