import { execSync, spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { worktreeOf } from '../../../test/support/checkout.ts';
import { repository } from '../../../test/support/repository.ts';
import { findPreCommitHook } from './pre-commit.ts';

const LOOK = "! git diff --cached | grep '^+FIX[M]E'";
const HOOK = `#!/bin/sh\n${LOOK}\n`;
const LEFTHOOK = `pre-commit:\n  commands:\n    look:\n      run: ${JSON.stringify(LOOK)}\n`;
const FRAMEWORK = `repos:
  - repo: local
    hooks: [{ id: look, name: look, language: pygrep, entry: '^FIXME' }]
`;

const CASES = [
  ['.git/hooks', { '.git/hooks/pre-commit': HOOK }, 'chmod +x .git/hooks/pre-commit'],
  ['core.hooksPath', { 'my hooks/pre-commit': HOOK }, 'chmod +x my*/*; git config core.hooksPath "my hooks"'],
  ['a link to a script', { 'look.sh': HOOK }, 'chmod +x look.sh; ln -s ../../look.sh .git/hooks/pre-commit'],
  ['husky 9', { '.husky/pre-commit': `${LOOK}\n` }],
  ['husky 8', { '.husky/pre-commit': `#!/bin/sh\n. "$(dirname -- "$0")/_/husky.sh"\n${LOOK}\n` }],
  ['lefthook', { 'lefthook.yml': LEFTHOOK }],
  ['pre-commit', { '.pre-commit-config.yaml': FRAMEWORK }],
];

for (const [name, files, install = 'true'] of CASES) {
  const isMissing = ['lefthook', 'pre-commit'].includes(name) && spawnSync(name, ['--help']).status !== 0;
  it.skipIf(isMissing)(`the command offered for ${name} judges the change in a worktree`, async () => {
    const repo = repository();
    repo.save({ ...files, a: '' });
    execSync(`${install}; git add -A`, { cwd: repo.root });
    const { command, setup = 'true', copy = 'true' } = await findPreCommitHook(repo.root);
    execSync(copy, { cwd: repo.root });
    repo.commit({});

    const { sh, changes } = await worktreeOf(repo.root);
    sh(`${setup}; mkdir node_modules; echo FIXME > node_modules/x; echo fine > a; ${command}`);
    expect([await changes(), sh('git diff --name-only')]).toEqual([['M a'], 'a\n']);
    expect(() => sh(`echo FIXME > new; ${command}`)).toThrow();
  });
}

it('finds no hook where git would run none', async () => {
  const repo = repository({ 'lefthook.yml': 'pre-push:\n', '.git/hooks/pre-commit': HOOK });
  expect(await findPreCommitHook(repo.root)).toBeUndefined();
});
