// biome-ignore-all lint/suspicious/noTemplateCurlyInString: settings name variables in this way
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { serve } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS } from '../../../config/time.ts';
import { openTaskCopy } from '../../../features/evals/tasks/copy.ts';
import { openMemory } from '../../../memory/memory.ts';
import { pruneWorker } from '../../../scripts/jobs/prune/worker.ts';
import { openStore } from '../../../store/store.ts';
import { hasLfs, repository, scratch } from '../../../test/support/repository.ts';
import { SLUGIFY, SLUGIFY_COPY } from '../../../test/support/sample.ts';
import { editTree } from '../../../workspace/git/edit-tree.ts';
import { gitIn } from '../../../workspace/git/git.ts';
import { commitTree, defaultTarget, findCommit } from '../../../workspace/git/refs.ts';
import { copyBase } from '../../../workspace/git/setup/copy-base.ts';
import { readOrigin } from '../../../workspace/git/setup/origin.ts';
import { Worktree } from '../../../workspace/worktree.ts';
import { openCopy, openProject } from '../../project.ts';
import { Unreachable } from '../unreachable.ts';
import { fitnessOf, needsOf } from './fitness.ts';
import { createMirrors } from './mirrors.ts';
import { describeProject } from './order.ts';
import { serveProject } from './serve.ts';

const TOKEN = 'a-workers-token-4f9a1c77d2';
const read = (...parts) => readFileSync(path.join(...parts), 'utf8');

async function hostWith(env) {
  const store = await openStore(scratch());
  onTestFinished(() => store.close());
  return { store, env: { PATH: process.env.PATH, ...env } };
}

/** A coordinator on `root` and a worker, each with data of its own. */
async function pair(root, { theirs = {}, ours = {}, projectOf = (host) => openProject(host, root) } = {}) {
  const [coordinator, worker] = [await hostWith(theirs), await hostWith(ours)];
  const asked = [];
  let project = null;
  async function answer(request) {
    const route = new URL(request.url).pathname.replace('/project/', '');
    asked.push(route);
    if (request.headers.get('authorization') !== `Bearer ${TOKEN}`) return new Response(null, { status: 401 });
    return serveProject(project, request, route).catch((error) =>
      Response.json({ detail: error.message }, { status: error.kind === 'not-found' ? 404 : 500 }),
    );
  }
  const server = serve({ fetch: answer, port: 0, hostname: '127.0.0.1', overrideGlobalObjects: false });
  await once(server, 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${server.address().port}/project`;
  let mirrors = createMirrors(worker);

  async function describe() {
    project = await projectOf(coordinator);
    return JSON.parse(JSON.stringify(await describeProject(project)));
  }
  async function open(commits = [], token = TOKEN) {
    asked.length = 0;
    return mirrors.open(await describe(), { url, token, commits, signal: new AbortController().signal });
  }
  async function checkOut({ project }, commit) {
    const worktree = await Worktree.at(project.repository, worker.store.home, commit);
    await worktree.create(commit);
    return worktree;
  }
  const restart = () => {
    mirrors = createMirrors(worker);
  };
  return { coordinator, worker, url, asked, describe, open, checkOut, restart, stop };
}

function cloneOf(source, ...options) {
  source.git('config', 'uploadpack.allowFilter', 'true');
  const root = scratch();
  source.git('clone', '--quiet', ...options, `file://${source.root}`, root);
  return { root, git: (...args) => source.git('-C', root, ...args) };
}

test('a mirror follows the refs of a checkout, and asks for nothing while they stand still', async () => {
  const upstream = repository({ 'a.js': 'one' });
  upstream.git('branch', '--move', 'develop');
  upstream.git('tag', '--annotate', 'v1', '--message', 'One');
  const repo = cloneOf(upstream);
  repo.git('remote', 'set-url', 'origin', 'https://me:hunter2hunter2@example.invalid/a.git');
  repo.git('branch', 'topic');
  const { open, asked, restart, coordinator } = await pair(repo.root);
  const refsOf = (root) => gitIn(root).text(['for-each-ref', '--format=%(refname) %(objectname) %(symref)']);

  const { repository: first } = (await open()).project;
  expect(await refsOf(first.root)).toBe(await refsOf(repo.root));
  expect(await defaultTarget(first.git)).toBe('origin/develop');
  expect(first.name).toBe((await openProject(coordinator, repo.root)).repository.name);
  expect(read(first.root, '.git/config')).not.toMatch(/hunter2|example|Bearer/);

  repo.git('commit', '--amend', '--message', 'Rewritten');
  repo.git('branch', '--move', 'topic', 'topic/a');
  await first.git.text(['update-ref', 'refs/burnish-run-held-1', 'HEAD']);
  writeFileSync(path.join(first.root, '.git/refs/heads/develop.lock'), 'of a worker that was killed');
  restart();
  expect((await open()).project.repository.id).toBe(first.id);
  expect(await refsOf(first.root)).toBe(await refsOf(repo.root));

  const work = repo.git('commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'Work');
  repo.git('branch', 'burnish/one', work);
  const mirrored = await open([repo.git('rev-parse', 'HEAD')]);
  expect(asked).toEqual([]);

  await mirrored.compareWith({ commits: ['0'.repeat(39).concat('1')], branches: ['burnish/one'] });
  expect(await findCommit(first.git, 'burnish/one')).toBe(work);
  repo.git('branch', '--delete', '--force', 'burnish/one');
  await mirrored.compareWith({ commits: [], branches: ['burnish/one'] });
  expect(await findCommit(first.git, 'burnish/one')).toBeUndefined();
});

test('the refs of old runs leave a mirror within the hour', async () => {
  const { open } = await pair(repository({ 'a.js': 'one' }).root);
  const first = await open();
  const { git, root } = first.project.repository;
  await first.close();
  const longAgo = git.with({ GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' });
  const old = await commitTree(longAgo, { tree: 'HEAD^{tree}', parent: 'HEAD', message: 'Old' });
  await git.text(['update-ref', 'refs/burnish/old/1', old]);
  await git.text(['update-ref', 'refs/burnish/new/1', 'HEAD']);
  utimesSync(path.join(root, '.git/burnish-tidied'), 1, 1);
  await (await open()).close();
  await expect.poll(() => git.text(['for-each-ref', '--format=%(refname)', 'refs/burnish'])).toBe('refs/burnish/new/1');
});

test('jobs that open one mirror together share one fetch, however many refs it takes', async () => {
  const repo = repository({ 'a.js': 'one' });
  const branch = (i) => `commit refs/heads/topic${i}\ncommitter T <t@example.invalid> ${i} +0000\ndata 0\nfrom main\n`;
  await gitIn(repo.root).text(['fast-import'], { input: Array.from({ length: 150 }, (_, i) => branch(i)).join('') });
  const { open, asked } = await pair(repo.root);
  const [{ project }] = await Promise.all([open(), open(), open()]);
  expect(asked.filter((route) => route === 'git-upload-pack')).toHaveLength(1);
  expect(await findCommit(project.repository.git, 'topic149')).toBe(repo.git('rev-parse', 'topic149'));
});

test('a worker prunes from its index what only old work held, and deletes a mirror that a month has not used', async () => {
  const repo = repository({ 'a.js': SLUGIFY });
  const { open, worker } = await pair(repo.root);
  const first = await open();
  const { id, root, git } = first.project.repository;
  const work = await editTree(git, repo.git('rev-parse', 'HEAD'), [{ path: 'b.js', text: SLUGIFY_COPY }]);
  await (await openMemory(first.project)).search({ tree: work, query: 'slug', limit: 1 });
  await first.close();
  const indexed = () => worker.store.cache.indexedBlobs.liveKeys(id);
  const pruneIn = (days) => pruneWorker(worker, new AbortController().signal, new Date(Date.now() + days * DAY_MS));
  expect(await indexed()).toHaveLength(2);

  for (const days of [1, 29]) await pruneIn(days);
  expect(await indexed()).toHaveLength(1);
  expect(await worker.store.cache.indexedBlobs.retiredBefore(id, new Date(Date.now() + 99 * DAY_MS))).toEqual([]);
  await pruneIn(31);
  expect([existsSync(root), await indexed()]).toEqual([false, []]);
  expect(read((await open()).project.repository.root, 'a.js')).toBe(SLUGIFY);
});

test('git is shown no private ref, and cannot push', async () => {
  const repo = repository({ 'a.js': 'one' });
  for (const ref of ['refs/stash', 'refs/burnish-run-held-1']) repo.git('update-ref', ref, 'HEAD');
  const { url, describe } = await pair(repo.root);
  await describe();
  const git = (...args) => gitIn(repo.root).text(['-c', `http.extraHeader=Authorization: Bearer ${TOKEN}`, ...args]);

  for (const version of [0, 2]) {
    const listing = await git('-c', `protocol.version=${version}`, 'ls-remote', url);
    expect(listing.match(/\S+$/gm)).toEqual(['HEAD', 'refs/heads/main']);
  }
  await expect(git('push', url, 'main:other')).rejects.toThrow();
});

test('a refused token and a coordinator that is gone are told apart, and neither shows the token', async () => {
  const repo = repository({ 'a.js': 'one' });
  const { open, stop } = await pair(repo.root);
  await expect(open([], 'wrong')).rejects.toMatchObject({ kind: 'unauthorized' });
  const mirrored = await open();
  stop();
  const error = await mirrored.provide([repo.commit({ 'a.js': 'two' })]).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Unreachable);
  expect(error.message).not.toContain(TOKEN);
});

test('what the checkout lends comes as it is on disk, once, and goes when it goes', async () => {
  const repo = repository({ '.burnishignore': 'old.txt', 'a.js': 'one' });
  const settings = (copyFiles) => JSON.stringify({ checks: { test: 'true', copyFiles } });
  repo.save({
    'burnish.json': settings(['.env*', 'data']),
    '.burnishignore': 'private.txt',
    '.env': 'API_KEY=k3j4h5g6f7d8s9a0q1w2',
    'data/deep/rows.csv': '1',
    '.npmrc': 'registry=https://npm.example.invalid\n//npm.example.invalid/:_authToken=abc',
    'unlent.txt': 'no',
  });
  const { open, asked, url } = await pair(repo.root);
  const first = await open();
  const { root } = first.project.repository;
  expect(['old.txt', 'private.txt'].map(first.project.isHidden)).toEqual([false, true]);
  expect(first.project.scrub('k3j4h5g6f7d8s9a0q1w2')).toBe('[redacted]');
  expect(statSync(path.join(root, '.env')).mode & 0o077).toBe(0);
  expect(read(root, 'data/deep/rows.csv')).toBe('1');
  expect(read(root, '.npmrc').trim()).toBe('registry=https://npm.example.invalid');
  for (const name of ['unlent.txt', 'data/../unlent.txt', '.git/config']) {
    const response = await fetch(`${url}/file?path=${name}`, { headers: { authorization: `Bearer ${TOKEN}` } });
    expect(response.status).toBe(404);
  }
  await first.close();

  repo.save({ 'data/deep/rows.csv': '2', 'burnish.json': settings(['data']) });
  repo.git('commit', '--allow-empty', '--message', 'Moves HEAD');
  const { project } = await open();
  expect(asked.filter((route) => route === 'file')).toHaveLength(1);
  expect(read(root, 'data/deep/rows.csv')).toBe('2');
  expect(existsSync(path.join(root, '.env'))).toBe(false);
  expect(project.isHidden('private.txt')).toBe(true);
});

test.each([['--depth=1'], ['--filter=blob:none'], ['--filter=tree:0']])(
  'a clone with %s is mirrored',
  async (option) => {
    const upstream = repository({ 'src/a.js': 'one' });
    const old = upstream.commit({ 'src/a.js': 'two' });
    const tip = upstream.commit({ 'src/a.js': 'three' });
    const repo = cloneOf(upstream, option);
    const { open, checkOut } = await pair(repo.root);
    expect(read((await checkOut(await open([tip]), tip)).root, 'src/a.js')).toBe('three');

    if (option === '--depth=1') repo.git('fetch', '--unshallow');
    const mirrored = await open([old]);
    expect(read((await checkOut(mirrored, old)).root, 'src/a.js')).toBe('two');
    expect(await mirrored.project.repository.git.text(['show', 'HEAD~2:src/a.js'])).toBe('one');
  },
);

test('a repository with SHA-256 and a detached HEAD is mirrored', async () => {
  const root = scratch();
  const git = gitIn(root);
  await git.text(['init', '--object-format=sha256']);
  await git.text(['commit', '--allow-empty', '--message', 'One']);
  await git.text(['checkout', '--detach']);
  await git.text(['commit', '--allow-empty', '--message', 'Two']);
  const { project } = await (await pair(root)).open();
  expect(await findCommit(project.repository.git, 'HEAD')).toBe(await findCommit(git, 'HEAD'));
});

test('submodules come from the coordinator, also those within them', async () => {
  const add = (to, from, place) => to.git('-c', 'protocol.file.allow=always', 'submodule', 'add', from.root, place);
  const [repo, inner] = [repository({ 'a.js': 'one' }), repository({ 'lib.js': 'lib' })];
  add(inner, repository({ 'core.js': 'core' }), 'core');
  inner.commit({});
  add(repo, inner, 'vendor/lib');
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive');
  const base = repo.commit({});
  const { open, checkOut } = await pair(repo.root);
  expect(read((await checkOut(await open([base]), base)).root, 'vendor/lib/core/core.js')).toBe('core');
});

test.skipIf(!hasLfs())('large files come from the coordinator, and new ones go back to it', async () => {
  const repo = repository({ '.gitattributes': '*.bin filter=lfs -text' });
  repo.git('lfs', 'install', '--local');
  const base = repo.commit({ 'old.bin': 'old bytes' });
  const { open, checkOut } = await pair(repo.root);
  const mirrored = await open([base]);
  const worktree = await checkOut(mirrored, base);
  expect(read(worktree.root, 'old.bin')).toBe('old bytes');

  writeFileSync(path.join(worktree.root, 'new.bin'), 'new bytes');
  const pointer = await mirrored.project.repository.git.text(['show', `${await worktree.snapshot()}:new.bin`]);
  await mirrored.sendLargeFiles();
  expect(await gitIn(repo.root).text(['lfs', 'smudge'], { input: `${pointer}\n` })).toBe('new bytes');
});

test("a trial's copy holds its base and its own commits, and the solution is only in the mirror", async () => {
  const repo = repository({ 'a.js': 'before' });
  const base = repo.commit({ 'a.js': 'then' });
  const solution = repo.commit({ 'a.js': 'after' });
  repo.git('reset', '--hard', base);
  const root = path.join(scratch(), 'copy');
  await copyBase(await readOrigin(gitIn(repo.root), repo.root), { commit: base, to: root, packs: scratch() });
  const attempt = await commitTree(gitIn(root), { tree: `${base}^{tree}`, parent: base, message: 'Attempt' });
  async function projectOf(host) {
    const { repository: checkout, settings } = await openProject(host, repo.root);
    return openCopy(host, { id: 7, cacheId: checkout.id, root, checkout, hidden: [], isSealed: true }, settings);
  }
  const { open, worker } = await pair(repo.root, { projectOf });

  const [one, other] = [await open([base, attempt, solution]), await open([base])];
  const { git, source, id } = one.project.repository;
  const objects = await git.text(['cat-file', '--batch-all-objects', '--batch-check']);
  expect(objects.match(/^\w+(?= commit)/gm)).toEqual([base, attempt].sort());
  expect(await findCommit(source.checkout.git, solution)).toBe(solution);
  expect(source).toMatchObject({ isSealed: true, hidden: expect.arrayContaining([source.checkout.root]) });
  expect(other.project.repository.id).toBe(id);
  expect(await findCommit(other.project.repository.git, attempt)).toBeUndefined();
  await Promise.all([one.close(), other.close()]);
  expect(readdirSync(path.join(worker.store.home, 'copies'))).toEqual([]);
});

test("a task's copy made from mirrors holds only the base, and is kept from both checkouts on either machine", async () => {
  const [own, other] = [repository({ 'own.js': 'own' }), repository({ 'a.js': 'then' })];
  const base = other.git('rev-parse', 'HEAD');
  other.commit({ 'a.js': 'after' });
  let root = own.root;
  const { open, coordinator } = await pair(root, { projectOf: (host) => openProject(host, root) });
  const { project } = await open();
  root = other.root;
  const { project: source } = await open([base]);

  const { workspace, close } = await openTaskCopy({ task: { base, source: 'synth' }, project, source });
  const { git, source: terms } = workspace.repository;
  expect(await git.text(['cat-file', '--batch-all-objects', '--batch'])).not.toContain('after');
  const folders = [own.root, other.root, coordinator.store.home, project.repository.root, source.repository.root];
  expect([...terms.hidden, ...terms.checkout.mirror.hidden]).toEqual(expect.arrayContaining(folders));
  await close();
});

test("the checks' variables and the choice of model travel, and no key does", async () => {
  const env = { DB: '${DB_PASSWORD}', KEY: '${OPENAI_API_KEY}', TOOLS: '${PATH}', STOLEN: '${BURNISH_TOKEN}' };
  const repo = repository({ 'burnish.json': JSON.stringify({ checks: { test: 'true', env } }) });
  const theirs = {
    DB_PASSWORD: 'p9o8i7u6y5t4r3e2',
    BURNISH_MODEL: 'openai:theirs',
    OPENAI_BASE_URL: 'http://gateway.invalid/v1',
    OPENAI_API_KEY: 'coordinators-key',
    BURNISH_TOKEN: 'admins-token',
  };
  const ours = { BURNISH_MODEL: 'openai:ours', BURNISH_TOKEN: TOKEN, BURNISH_REDIS_URL: 'redis://:z1x2c3v4b5n6@redis' };
  const { open, describe, coordinator } = await pair(repo.root, { theirs, ours });
  expect(JSON.stringify(await describe())).not.toMatch(/coordinators-key|admins-token/);
  expect(JSON.stringify(await needsOf(await openProject(coordinator, repo.root)))).not.toContain(theirs.DB_PASSWORD);

  const { project } = await open();
  const { DB_PASSWORD, BURNISH_MODEL, OPENAI_BASE_URL } = theirs;
  expect(project.env).toEqual({ PATH: process.env.PATH, DB_PASSWORD, BURNISH_MODEL, OPENAI_BASE_URL });
  expect(project.scrub(`${DB_PASSWORD} ${TOKEN} z1x2c3v4b5n6`)).toBe('[redacted] [redacted] [redacted]');
});

test('a worker with no key is fit for what calls no model', async () => {
  const host = await hostWith({});
  const needs = await needsOf(await openProject(host, repository({ 'burnish.json': '{"sandbox":"none"}' }).root));
  expect(await fitnessOf(needs, host)).toEqual({
    refusal: expect.stringMatching(/No model is set/),
    takesErrands: true,
  });
});

test.each([
  [{}, {}, null],
  [{ checks: { test: 'ulimit -n 99; node --test' }, coder: { command: 'node agent.js' } }, { 'agent.js': '' }, null],
  [{ models: { coder: 'anthropic:any' } }, {}, /ANTHROPIC_API_KEY/],
  [{ coder: { command: 'no-such-agent' } }, {}, /no-such-agent is not on the PATH/],
  [{ checks: { test: 'no-such-runner --all' } }, {}, /need no-such-runner/],
  [{ checks: { test: 'true', services: [{ start: 'no-such-server' }] } }, {}, /need no-such-server/],
  [{ checks: { test: 'true', env: { A: '${UNSET}' } } }, {}, /UNSET/],
  [{ checks: { test: 'node --test' } }, { '.nvmrc': '99' }, /asks for Node 99/],
  [{ checks: { test: 'node --test' } }, { '.nvmrc': '4' }, null],
  [
    { checks: { test: 'npm test' } },
    { 'package.json': '{"dependencies":{"a":"1"}}', 'node_modules/a': '' },
    /checks.setup/,
  ],
])('a worker is fit or not for %j with %j', async (settings, files, refusal) => {
  const text = JSON.stringify({ sandbox: 'none', models: { coder: 'openai:any' }, ...settings });
  const project = await openProject(await hostWith({}), repository({ 'burnish.json': text, ...files }).root);
  const needs = JSON.parse(JSON.stringify(await needsOf(project)));
  expect((await fitnessOf(needs, await hostWith({ OPENAI_API_KEY: 'key' }))).refusal).toEqual(
    refusal && expect.stringMatching(refusal),
  );
});
