import { closeSync, openSync, readdirSync, statSync, writeSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../jobs/project.ts';
import { openMemory } from '../../memory/memory.ts';
import { openStore } from '../../store/store.ts';
import { repository, scratch } from '../../test/support/repository.ts';
import { putFiles } from '../../test/support/unit.ts';
import { backUpDatabase } from './backup.ts';
import { syncIndex } from './memory.ts';
import { prune } from './prune/prune.ts';

const source = (name) => `export function ${name}(text) {\n  return text.trim().split(' ').length;\n}\n`;

async function setUp(nightly = {}) {
  const repo = repository({ 'burnish.json': JSON.stringify({ nightly }), 'old.js': source('old') });
  const store = await openStore(scratch());
  onTestFinished(() => store.close());
  const project = await openProject({ store, env: {} }, repo.root);
  const night = (more) => ({ project, now: new Date(), signal: new AbortController().signal, ...more });
  return { repo, store, project, night, list: (folder) => readdirSync(path.join(store.home, folder)).sort() };
}

test('pruning the index leaves what is held, and what a review under way has in view', async () => {
  const { repo, store, project, night } = await setUp();
  const open = async () => (await openMemory(project)).index;
  const reviewing = await open();
  const { files } = await reviewing.viewOf('HEAD');
  repo.commit({ 'old.js': null, 'new.js': source('fresh') });
  repo.save({ 'draft.js': source('draft') });
  const draft = { path: 'draft.js', blob: repo.git('hash-object', '-w', 'draft.js') };
  await reviewing.viewOf('HEAD');
  await reviewing.view([draft]);

  expect((await prune(night())).counts.indexEntries).toBe(1);
  expect((await prune(night())).counts.indexEntries).toBe(0);
  const old = files.filter((file) => file.path === 'old.js');
  expect(await reviewing.chunksOf(old)).toHaveLength(1);
  expect(await reviewing.vectorsOf('description', await reviewing.chunksOf(old))).toHaveLength(1);
  expect(await store.cache.keywords.calling('trim')).toHaveLength(3);

  await prune(night({ now: new Date(Date.now() + 86_400_000) }));
  expect(await store.cache.keywords.calling('trim')).toHaveLength(2);
  await expect(reviewing.vectorsOf('description', await reviewing.chunksOf(old))).rejects.toThrow('no vector');
  const again = await open();
  const view = await again.viewOf('HEAD~');
  expect(await again.chunksOf(view.files.filter((file) => file.path === 'old.js'))).toHaveLength(1);
});

test("the night indexes the target's commits, and forgets those that were rewritten", async () => {
  const { repo, store, project, night } = await setUp();
  const kept = repo.commit({ 'a.js': source('a') });
  const rewritten = repo.commit({ 'b.js': source('b') });
  const indexed = async () => (await store.cache.indexedCommits.get(project.repository.id, [kept, rewritten])).keys();
  await syncIndex(night({ fetchTarget: async () => [] }));
  expect([...(await indexed())].sort()).toEqual([kept, rewritten].sort());
  repo.git('commit', '--quiet', '--amend', '--message', 'Reworded');
  await prune(night());
  expect([...(await indexed())]).toEqual([kept]);
});

test('an entry that is indexed again after its retirement keeps its vectors', async () => {
  const { repo, project, night } = await setUp();
  const { index } = await openMemory(project);
  await index.viewOf('HEAD');
  repo.commit({ 'old.js': null });
  await prune(night());
  repo.commit({ 'old.js': source('old') });
  const chunks = await index.chunksOf((await index.viewOf('HEAD')).files);

  await prune(night({ now: new Date(Date.now() + 86_400_000) }));
  expect(await index.vectorsOf('description', chunks)).toHaveLength(chunks.length);
  expect(await index.keywordsOf(chunks)).toHaveLength(chunks.length);
});

test('pruning removes idle worktrees and old check results, and no folder that is in use or unknown', async () => {
  const { store, night, list } = await setUp();
  const folders = ['mine', 'refresh-1', 'rehearsal-1', 'rehearsal-1.state', 'score-1', 'score-2'];
  await putFiles(store.home, Object.fromEntries(folders.map((name) => [`worktrees/${name}/file`, ''])));
  for (let key = 0; key < 1150; key++) await store.cache.baselines.put(1, String(key), []);

  const { summary } = await store.exclusively('refresh-1', () => prune(night()));
  expect(summary).toBe('Removed 2 worktrees, 150 check results.');
  expect(list('worktrees')).toEqual(['mine', 'refresh-1', 'score-2']);
  expect([await store.cache.baselines.get(1, '149'), await store.cache.baselines.get(1, '150')]).toEqual([
    undefined,
    [],
  ]);
});

test('backups are private, one for each date, and no more than are wanted', async () => {
  const { store, night, list } = await setUp({ backups: 2 });
  await putFiles(store.home, { 'backups/mine.db': '', 'backups/burnish-2026-12-31.db.partial-abc': '' });
  const writing = setInterval(() => store.cache.baselines.put(1, String(Math.random()), []), 1);
  for (const day of [1, 2, 3]) await backUpDatabase(night({ slot: `2027-01-0${day}` }));
  clearInterval(writing);

  expect(await backUpDatabase(night({ slot: '2027-01-03' }))).toMatchObject({ skipped: true });
  expect(list('backups')).toEqual(['burnish-2027-01-02.db', 'burnish-2027-01-03.db', 'mine.db']);
  expect(statSync(path.join(store.home, 'backups/burnish-2027-01-03.db')).mode & 0o777).toBe(0o600);
});

test('a backup of a damaged database, or one that is broken off, costs no earlier one', async () => {
  const { store, night, list } = await setUp({ backups: 1 });
  await backUpDatabase(night({ slot: '2027-01-01' }));
  await expect(backUpDatabase(night({ signal: AbortSignal.abort(new Error('Stop')) }))).rejects.toThrow('Stop');

  // Enough to make SQLite move its log into the file, where the damage is done.
  for (let key = 0; key < 20; key++) await store.cache.baselines.put(1, String(key), ['x'.repeat(1e6)]);
  const file = openSync(path.join(store.home, 'burnish.db'), 'r+');
  writeSync(file, Buffer.alloc(100_000, 0xff), 0, 100_000, 5_000_000);
  closeSync(file);
  await expect(backUpDatabase(night())).rejects.toThrow(/No sound copy.*Earlier backups are kept/s);
  expect(list('backups')).toEqual(['burnish-2027-01-01.db']);
});
