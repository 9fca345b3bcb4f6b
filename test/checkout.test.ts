import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUpServer, TOKEN, totals } from './support/burnish.ts';
import { call, finish, KEY, together, write } from './support/model.ts';
import { repository, scratch } from './support/repository.ts';
import { attempts, CHECKS, SAMPLE, SLUG_TEST, SLUGIFY_COPY } from './support/sample.ts';

test("the user's files, index, branch and hooks are left alone, and the diff applies", async () => {
  const { api, repo } = await setUpServer({ script: { coder: [attempts.duplicate, attempts.clean] } });
  const marker = path.join(scratch(), 'hook-ran');
  repo.save({ 'staged.txt': 'staged', 'src/slug.js': 'half-done work' });
  repo.git('add', 'staged.txt');
  for (const hook of ['pre-commit', 'post-checkout', 'reference-transaction']) {
    repo.save({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${marker}\n` });
    chmodSync(path.join(repo.root, '.git/hooks', hook), 0o755);
  }
  const state = () => [
    repo.git('status', '--porcelain=2', '--branch'),
    repo.git('diff', 'HEAD'),
    repo.git('config', '--local', '--list'),
  ];
  const before = state();

  const run = await api.run();
  expect(state()).toEqual(before);
  expect(existsSync(marker)).toBe(false);
  expect(repo.git('log', '--format=%an: %s', `main..${run.branch}`)).toBe('Burnish: Add profileUrl');
  repo.save({ 'run.patch': await api.get(`/v1/requests/${run.id}/diff`) });
  repo.git('apply', 'run.patch');
  expect(existsSync(path.join(repo.root, 'src/profile.js'))).toBe(true);
});

test('a follow-up builds on the delivered commit, and never moves a branch that is checked out', async () => {
  const note = (text) => together(write('NOTES.md', text), finish('Add notes'));
  const { api, repo } = await setUpServer({
    script: { coder: [attempts.breaking, attempts.repairing, note('one'), note('two')] },
  });
  const first = await api.run();
  const second = await api.reply(first.id, 'Add notes too.');
  expect(totals(second)).toEqual([0.2, 0.7, 1.7]);
  expect(repo.git('rev-parse', first.branch, `${first.branch}^`)).toBe(`${second.commit}\n${first.commit}`);

  repo.git('switch', first.branch);
  const third = await api.reply(first.id, 'Reword them.');
  expect(repo.git('rev-parse', 'HEAD', `${third.branch}^`)).toBe(`${second.commit}\n${second.commit}`);
});

test('a run starts from the remote tip, fetched first, unless it names a base', async () => {
  const { api, repo } = await setUpServer({ script: { coder: () => attempts.clean } });
  const upstream = repository(SAMPLE);
  repo.git('remote', 'add', 'origin', upstream.root);
  repo.git('fetch', 'origin');
  const tip = upstream.commit({ 'NEWS.md': 'new' });

  expect((await api.run()).base).toBe(tip);
  expect((await api.run({ base: 'main' })).base).toBe(repo.git('rev-parse', 'main'));
});

test('with none in the settings, checks are detected and installed packages are provided', async () => {
  const files = {
    '.gitignore': 'node_modules/\n',
    'package.json': JSON.stringify({ type: 'module', scripts: { test: CHECKS.test }, dependencies: { local: '1' } }),
    'test/slug.test.js': `import 'local';\n${SLUG_TEST}`,
  };
  const { api, repo } = await setUpServer({
    script: { coder: [attempts.clean] },
    files,
    settings: { checks: undefined },
  });
  repo.save({ 'node_modules/local/index.js': '' });
  expect((await api.run()).attempts).toMatchObject([{ accepted: true, checks: { test: 'passed' } }]);
});

test('what the set-up and the checks leave behind stays out of the commit', async () => {
  const checks = {
    setup: 'echo x > generated.txt; echo >> package.json',
    test: `date > coverage.txt; test -e generated.txt && ${CHECKS.test}`,
  };
  const { api, repo } = await setUpServer({
    script: { coder: [call('test_runner'), attempts.breaking, attempts.repairing] },
    settings: { checks },
  });
  const run = await api.run();
  expect(repo.git('diff', '--name-only', run.base, run.commit)).toBe('src/profile.js');
});

test('acceptance tests must fail at the base, and the Coder cannot change them', async () => {
  const file = 'test/profile.test.js';
  const content = "import '../src/profile.js';\n";
  const coder = [write(file, ''), together(call('run', { command: `: > ${file}` }), finish()), attempts.clean];
  const settings = { checks: { test: 'for file in test/*.js; do node $file || exit 1; done' } };
  const { api, model, repo } = await setUpServer({ script: { coder }, settings });

  const run = await api.run({ acceptance: [{ path: file, content }] });
  expect(model.requests.coder[1].last).toContain('acceptance test');
  expect(run.attempts).toHaveLength(1);
  expect(repo.git('show', `${run.commit}:${file}`)).toBe(content.trimEnd());

  const pointless = await api.run({ acceptance: [{ path: file, content: '// passes\n' }] });
  expect(pointless).toMatchObject({ status: 'failed', reason: expect.stringContaining('do not fail at the base') });
});

test('no secret reaches a command, a model or the database', async () => {
  const secret = 'canary-8d41e6b2a9';
  const { api, model, home } = await setUpServer({
    script: {
      coder: [together(call('run', { command: 'env' }), call('read_range', { path: 'deploy.txt' })), attempts.clean],
    },
    files: { 'deploy.txt': `password is ${secret}\n` },
    env: { DEPLOY_SECRET: secret, DATABASE_URL: 'postgres://somewhere' },
  });
  await api.run({ prompt: `Add profileUrl. My key is ${KEY}` });

  const seen = model.requests.coder[1].text;
  expect(seen).toMatch(/CI=true.*password is \[redacted\]/s);
  expect(seen).not.toMatch(/API_KEY|BURNISH_TOKEN|DEPLOY_SECRET|DATABASE_URL/);
  const stored = readdirSync(home)
    .filter((name) => name.startsWith('burnish.db'))
    .map((name) => readFileSync(path.join(home, name), 'latin1'));
  for (const value of [secret, KEY, TOKEN]) expect([seen, ...stored].join()).not.toContain(value);
});

test('no tool path leaves the worktree, and .burnishignore hides files from every model', async () => {
  const outside = path.join(scratch(), 'outside.txt');
  const probes = together(
    write(outside, 'x'),
    write('../escape.txt', 'x'),
    call('read_range', { path: 'private/handle.js' }),
    call('grep', { query: 'toHandle' }),
  );
  const edit = call('run', { command: 'echo "// toHandle" >> private/handle.js' });
  const { api, model, repo } = await setUpServer({
    script: { coder: [probes, together(edit, attempts.clean)] },
    files: { 'private/handle.js': SLUGIFY_COPY },
  });
  repo.save({ '.burnishignore': 'private/\n' });
  const run = await api.run();

  const { spans } = await api.get(`/v1/requests/${run.id}/trace`);
  expect(spans.filter((span) => span.errorClass === 'InvalidArguments')).toHaveLength(3);
  expect(existsSync(outside)).toBe(false);
  expect(
    JSON.stringify(
      Object.values(model.requests)
        .flat()
        .map((request) => request.text),
    ),
  ).not.toContain('toHandle');
});

test("git commands in the worktree see the history, and cannot touch the user's stash, branches or configuration", async () => {
  const command =
    'git log --oneline main; git stash pop; git branch extra; git config core.hooksPath hooks; git status --short';
  const { api, repo, model } = await setUpServer({ script: { coder: [call('run', { command }), attempts.clean] } });
  repo.save({ 'src/slug.js': 'private work' });
  repo.git('stash');
  const state = () => [
    repo.git('stash', 'list'),
    repo.git('config', '--local', '--list'),
    repo.git('branch', '--list', 'extra'),
  ];
  const before = state();

  const run = await api.run();
  expect(model.requests.coder[1].last).toMatch(/^\w+ Start\nNo stash entries found\.\n\[Exit status 0/);
  expect(state()).toEqual(before);
  expect(repo.git('diff', '--name-only', run.base, run.commit)).toBe('src/profile.js');
});

test('a check cannot pass on an ignored file that the commit lacks', async () => {
  const generate = call('run', { command: 'mkdir lib; echo > lib/x.js' });
  const coder = [together(generate, write('test/slug.test.js', `import '../lib/x.js';\n${SLUG_TEST}`), finish())];
  const { api } = await setUpServer({ script: { coder }, files: { '.gitignore': 'lib/\n' } });
  expect((await api.run({ limits: { attempts: 1 } })).attempts).toMatchObject([{ checks: { test: 'failed' } }]);
});

test('a masked secret is not written back in place of the real one', async () => {
  const coder = [write('deploy.txt', 'password is [redacted]\nmore\n'), attempts.clean];
  const files = { 'deploy.txt': 'password is canary-8d41e6b2a9\n' };
  const { api, model, repo } = await setUpServer({
    script: { coder },
    files,
    env: { DEPLOY_SECRET: 'canary-8d41e6b2a9' },
  });
  const run = await api.run();
  expect(model.requests.coder[1].last).toContain('stands for a secret');
  expect(repo.git('diff', '--name-only', run.base, run.commit)).toBe('src/profile.js');
});

test('a follow-up that needs no change leaves the run succeeded, and earns nothing', async () => {
  const { api } = await setUpServer({ script: { coder: [attempts.clean, finish('Nothing to do')] } });
  const first = await api.run();
  expect(await api.reply(first.id, 'Thanks!')).toMatchObject({
    status: 'succeeded',
    commit: first.commit,
    attempts: first.attempts,
  });
});
