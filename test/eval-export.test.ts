// What an export holds. test/harbor runs it in Harbor and SWE-bench themselves.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { setUp } from './support/burnish.ts';
import { KEY } from './support/model.ts';
import { repository, scratch } from './support/repository.ts';
import { CHECKS, SLUG_TEST, SLUGIFY } from './support/sample.ts';
import { setUpSuite } from './support/suite.ts';

const ODD = 'data/"a b"\\\né*.txt';
const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => path.join(folder, name))
    .filter((file) => statSync(file).isFile());
const contentOf = (file) => (/gz$/.test(file) ? gunzipSync(readFileSync(file)) : readFileSync(file));

test('both formats keep every kind of file, and leave out history, hidden files and this machine', async () => {
  const files = { [ODD]: 'odd', 'dos.txt': 'a\r\nb\r\n', 'run.sh': '', 'private/notes': 'UNSEEN', 'old.txt': 'x' };
  const checks = { test: `${process.execPath} --test`, env: { MODE: 'fast', DB_PASSWORD: 'hunter2hunter2' } };
  const { repo, cli, home } = await setUp({ files: { ...files, '.burnishignore': 'private/' }, settings: { checks } });
  symlinkSync('dos.txt', path.join(repo.root, 'link'));
  writeFileSync(path.join(repo.root, '.git/info/exclude'), 'burnish.json');
  const base = repo.commit({ 'latin.txt': Buffer.from('caf\xe9\n', 'latin1') });
  chmodSync(path.join(repo.root, 'run.sh'), 0o755);
  const solution = repo.commit(
    {
      'src/slug.js': `${SLUGIFY}export const ANSWER = 42;\n`,
      'test/slug.test.js': `${SLUG_TEST}import * as all from '../src/slug.js';\ntest('answers', () => assert.ok(all.ANSWER));\n`,
      'test/fixtures/three.bin': Buffer.of(0xff, 0, 1),
      'latin.txt': Buffer.from('th\xe9\n', 'latin1'),
      'dos.txt': 'a\r\nc\r\n',
      'old.txt': null,
      [ODD]: 'odder',
    },
    'Give the answer to everything',
  );
  const [{ id }] = (await cli('eval', 'mine', '--json')).json.tasks;
  const refs = repo.git('for-each-ref');
  const listing = (git, commit) => git('ls-tree', '-r', commit).replace(/.*\tprivate\/notes\n/, '');
  const out = scratch();

  const harbor = await cli('eval', 'export', '--format', 'harbor', '--out', `${out}/tasks`, '--json');
  expect(harbor.json).toMatchObject({ exported: 1, skipped: [], paths: [`${out}/tasks`] });
  expect(harbor.json.warnings.join()).toContain('DB_PASSWORD');
  const task = path.join(out, 'tasks', id);
  const image = repository();
  const input = Buffer.concat(filesUnder(`${task}/environment/base`).sort().map(contentOf));
  execFileSync('git', ['fast-import', '--quiet'], { cwd: image.root, input });
  expect(listing(image.git, 'main')).toBe(listing(repo.git, base));
  expect(image.git('rev-list', '--all', '--count')).toBe('1');
  expect(readFileSync(`${task}/environment/Dockerfile`, 'utf8')).toContain('MODE="fast"');

  const written = await cli('eval', 'export', '--format', 'swe-bench', '--out', `${out}/tasks.json`);
  expect(written.stdout + written.stderr).toContain('Wrote 1 task');
  const [row] = JSON.parse(readFileSync(`${out}/tasks.json`, 'utf8'));
  expect(row).toMatchObject({ base_commit: base, FAIL_TO_PASS: '["answers"]' });
  expect(row.PASS_TO_PASS).toBe('["joins words by hyphens"]');
  const clone = repository();
  clone.git('pull', '--quiet', `${out}/tasks.bundle`, row.instance_id);
  expect(clone.git('ls-tree', '-r', 'HEAD')).toBe(listing(repo.git, base));
  for (const patch of [row.patch, row.test_patch]) execFileSync('git', ['apply'], { cwd: clone.root, input: patch });
  expect(listing(clone.git, clone.commit({}))).toBe(listing(repo.git, solution));

  const everything = Buffer.concat(filesUnder(out).map(contentOf));
  const unwanted = ['UNSEEN', 'hunter2', KEY, repo.root, home, process.execPath, process.cwd()];
  expect(unwanted.filter((text) => everything.includes(text))).toEqual([]);
  expect(Buffer.concat(filesUnder(`${task}/environment`).map(contentOf)).includes('ANSWER')).toBe(false);
  expect(repo.git('for-each-ref')).toBe(refs);
});

test('tasks that cannot travel are counted, and the others share their files', async () => {
  const tasks = [
    {},
    { split: 'test' },
    { tests: [], failToPass: [] },
    { tests: [{ path: 'test/key.test.js', content: KEY }] },
    { tests: [{ path: 'private/a.test.js', content: '' }] },
    { base: 'f'.repeat(40) },
  ];
  const { cli } = await setUpSuite({ tasks, files: { '.burnishignore': 'private/' } });
  const out = scratch();

  const { json } = await cli('eval', 'export', '--format', 'harbor', '--out', out, '--json');
  expect(json.skipped.map(({ reason }) => reason)).toEqual(['no-tests', 'secret', 'hidden', 'missing']);
  expect(readdirSync(out)).toEqual(['task-1', 'task-2']);
  const [one, two] = readdirSync(out).map((id) => statSync(`${out}/${id}/environment/base/01.gz`).ino);
  expect(one).toBe(two);

  const heldOut = await cli('eval', 'export', '--format', 'harbor', '--split', 'test', '--out', `${scratch()}/held`);
  expect(heldOut.stdout).toContain('Wrote 1 task to');
});

test('an export replaces nothing, and one that fails leaves nothing', async () => {
  const { cli, repo } = await setUpSuite({ tasks: [{}, { tests: [], failToPass: [] }] });
  const out = scratch();
  const exporting = (format, name, ...more) => cli('eval', 'export', '--format', format, '--out', name, ...more);
  writeFileSync(`${out}/tasks.bundle`, 'mine');

  expect(await exporting('harbor', out)).toMatchObject({ code: 2, stderr: expect.stringContaining('exists already') });
  expect((await exporting('swe-bench', `${out}/tasks.json`)).stderr).toContain('tasks.bundle exists already');
  expect((await exporting('docker', `${out}/new`)).stderr).toContain('swe-bench');
  expect(await exporting('harbor', `${out}/new`, '--task', 'task-2')).toMatchObject({ code: 1 });
  repo.save({ 'burnish.json': JSON.stringify({ checks: { ...CHECKS, setup: `cp ${out}/tasks.bundle .` } }) });
  expect((await exporting('harbor', `${out}/new`)).stderr).toContain('which only this machine has');
  expect(readdirSync(out)).toEqual(['tasks.bundle']);
});
