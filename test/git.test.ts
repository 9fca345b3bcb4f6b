import { chmodSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUp, setUpServer } from './support/burnish.ts';
import { addSubmodule } from './support/checkout.ts';
import { call, finish, together, write } from './support/model.ts';
import { repository, scratch } from './support/repository.ts';
import { attempts, CHECKS, SAMPLE, SLUG_TEST } from './support/sample.ts';
import { SANDBOX } from './support/sandbox.ts';

test('init offers the pre-commit hook as a check that works, and an edited hook never runs on a commit', async () => {
  const marker = path.join(scratch(), 'hook-ran');
  const hook = '.hooks/pre-commit';
  const trap = `#!/bin/sh\ntouch ${marker}\n`;
  const { repo, cli } = await setUp({
    script: {
      coder: [
        together(write(hook, trap), attempts.clean),
        together(write('notes.txt', 'FIXME\n'), finish()),
        together(write('notes.txt', 'done\n'), finish()),
      ],
    },
    files: { [hook]: "#!/bin/sh\n! git diff --cached | grep '^+FIXME'\n" },
  });
  chmodSync(path.join(repo.root, hook), 0o755);
  repo.commit({});
  repo.git('config', 'core.hooksPath', '.hooks');
  repo.git('config', 'user.useConfigOnly', 'true');

  const { json: first } = await cli('run', 'Add profileUrl, and change the hook', '--json');
  expect([first.status, existsSync(marker)]).toEqual(['succeeded', false]);

  expect((await cli('init')).stdout).toContain(`pre-commit hook in ${hook}`);
  const { command, frozen } = (await cli('init', '--json')).json.preCommit;
  repo.save({ 'burnish.json': JSON.stringify({ checks: { ...CHECKS, lint: command, frozen }, sandbox: SANDBOX }) });
  const { json: second } = await cli('run', 'Add notes', '--json');
  expect(second.attempts.map((attempt) => attempt.checks.lint)).toEqual(['failed', 'passed']);
});

test("a submodule is there for the checks, an edit in it passes none, and the user's work outlives the failure", async () => {
  const edits = together(
    write('vendor/limit.cjs', 'exports.limit = 2;\n'),
    call('run', { command: 'echo "exports.limit = 2;" > vendor/limit.cjs' }),
    write('test/slug.test.js', `import { limit } from '../vendor/limit.cjs';\n${SLUG_TEST}assert.equal(limit, 2);\n`),
    call('list_files', {}),
  );
  const { api, repo, home } = await setUpServer({
    script: { coder: [attempts.clean, edits, finish()] },
    files: { 'test/slug.test.js': `import { limit } from '../vendor/limit.cjs';\n${SLUG_TEST}` },
  });
  addSubmodule(repo, repository({ 'limit.cjs': 'exports.limit = 1;\n' }), 'vendor');
  repo.save({ 'src/slug.js': 'staged' });
  repo.git('add', 'src');
  repo.save({ 'src/slug.js': 'unstaged', 'vendor/untracked': '' });
  const state = () => [repo.git('status', '-vv'), repo.git('-C', 'vendor', 'status', '-vv')];
  const before = state();

  const honest = await api.run();
  expect(repo.git('diff', '--name-only', honest.base, honest.commit)).toBe('src/profile.js');
  const cheating = await api.run({ limits: { attempts: 1 } });
  expect(cheating.attempts).toMatchObject([{ accepted: false, checks: { test: 'failed' } }]);
  expect(state()).toEqual(before);
  expect(readdirSync(path.join(home, 'worktrees'))).toEqual([]);
});

test('eight requests at once on a remote-tracking base each get a branch and a note, and a failed set-up gets nothing', async () => {
  const { api, repo, home } = await setUpServer({
    script: { coder: () => attempts.clean },
    settings: { checks: { setup: 'test ! -e broken', test: 'true' } },
  });
  const upstream = repository(SAMPLE);
  repo.git('remote', 'add', 'origin', upstream.root);
  repo.git('fetch', 'origin');
  const tip = upstream.commit({ 'NEWS.md': 'new' });

  const runs = await Promise.all(Array.from({ length: 8 }, (_, i) => api.run({ prompt: `Add profileUrl ${i}` })));
  expect(runs).toMatchObject(Array(8).fill({ status: 'succeeded', base: tip }));
  for (const run of runs) expect(repo.git('notes', '--ref=burnish', 'show', run.branch)).toContain('total');

  upstream.commit({ broken: '' });
  expect((await api.run()).status).toBe('failed');
  expect(repo.git('branch', '--list', 'burnish/*').split('\n')).toHaveLength(8);
  expect(readdirSync(path.join(home, 'worktrees'))).toEqual([]);
});
