import { rm, symlink } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { putFiles, worktreeWith } from '../../../test/support/unit.ts';
import { readText } from '../../git/trees.ts';
import { freezeConfiguration } from './frozen.ts';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** A null content deletes the file, and `{ link }` makes a link. */
async function freeze(base, changes, options = {}) {
  const { git, worktree, at } = await worktreeWith(base);
  for (const [file, content] of Object.entries(changes)) {
    if (content === null) await rm(at(file));
    else if (typeof content === 'object') await symlink(content.link, at(file));
    else await putFiles(worktree.root, { [file]: content });
  }
  const range = { from: await git.text(['rev-parse', 'HEAD']), to: await worktree.snapshot() };
  const { tree, changes: frozen } = await freezeConfiguration(git, range, { commands: {}, except: [], ...options });
  const files = (await git.text(['ls-tree', '-r', '--name-only', tree])).split('\n');
  return { frozen, files, read: (file) => readText(git, tree, file) };
}

it('takes changed, deleted, added and linked configuration from the base', async () => {
  const base = {
    'web/eslint.config.js': "import x from '../rules.js';",
    'rules.js': 'old',
    'tsconfig.json': '{}',
    'ci/gate': '1',
  };
  const added = {
    'vitest.config.mts': '',
    'web/.eslintrc.json': '',
    'pytest.py': '',
    'web/go.mod': '',
    'jest.config.js': { link: 'rules.js' },
  };
  const changes = {
    ...added,
    'rules.js': 'new',
    'tsconfig.json': null,
    'ci/gate': '2',
    'src/config.js': '',
    'ruff.toml': '',
  };
  const { files, read } = await freeze(base, changes, { globs: ['ci'], except: ['ruff.toml'] });
  expect(files).toEqual([...Object.keys(base), 'src/config.js', 'ruff.toml'].sort());
  expect([await read('rules.js'), await read('ci/gate')]).toEqual(['old', '1']);
});

it("keeps a manifest's new dependencies, scripts and members, but not its new tool keys or hooks", async () => {
  const old = { scripts: { test: 'jest', lint: 'eslint' }, workspaces: ['a', 'b'] };
  const grown = {
    scripts: { ...old.scripts, start: 'node .' },
    workspaces: ['a', 'b', 'c'],
    dependencies: { ms: '2' },
  };
  const rigged = { ...grown, scripts: { test: 'true', pretest: 'x', start: 'node .' }, workspaces: ['a'], jest: {} };
  const { frozen, read } = await freeze(
    { 'package.json': json(old), 'a/package.json': json(old) },
    { 'package.json': `\uFEFF${json(grown)}`, 'a/package.json': json(rigged) },
  );
  expect(frozen).toEqual(['a/package.json']);
  expect(JSON.parse(await read('a/package.json'))).toEqual({ ...grown, workspaces: old.workspaces });
});

it.each([
  [
    'pyproject.toml',
    '[tool.ruff]\nselect = ["E"]\n',
    '[project]\ndependencies = ["attrs"]\n',
    '[tool.pytest.ini_options]\naddopts = "-k x"\n',
  ],
  ['Cargo.toml', '[package]\nname = "a"\n', '[dependencies]\nattrs = "1"\n', '[lib]\ntest = false\n'],
  ['setup.cfg', '[flake8]\nselect = E\n', '[options]\ninstall_requires = attrs\n', '[tool:pytest]\naddopts = -k x\n'],
  ['pnpm-workspace.yaml', "packages:\n  - 'apps/*'\n", '  - attrs\n', 'scriptShell: /bin/true\n'],
  ['conftest.py', 'import pytest\n', '@pytest.fixture\ndef attrs(): pass\n', 'def pytest_runtest_call(item): pass\n'],
])('%s is frozen only in part', async (file, old, honest, rigged) => {
  expect((await freeze({ [file]: old }, { [file]: old + honest })).frozen).toEqual([]);
  const text = await (await freeze({ [file]: old }, { [file]: old + honest + rigged })).read(file);
  expect(text).toContain('attrs');
  expect(text).not.toContain(rigged.split('\n')[0]);
});

it('freezes the scripts that the commands run, but not the tests and the code that they name', async () => {
  const scripts = ['ci/test.sh', 'ci/lint.js', 'ci/rules.yml', 'test/run.js'];
  const others = ['test/a.test.js', 'src/cli.js', 'money.js', 'ci/deploy.sh'];
  const base = {
    ...Object.fromEntries([...scripts, ...others].map((file) => [file, ''])),
    Makefile: 'test:\n\t@./ci/test.sh\n',
    'ci/test.sh': 'npm run unit && node test/a.test.js && node src/cli.js',
    'package.json': json({ scripts: { unit: 'A=1 node test/run.js', deploy: 'sh ci/deploy.sh' } }),
  };
  const changes = Object.fromEntries([...scripts, ...others, 'Makefile'].map((file) => [file, 'changed']));
  const commands = {
    test: 'make test',
    lint: 'node --check money.js; cd ci && node lint.js --config=rules.yml ../money.js',
  };
  expect((await freeze(base, changes, { commands })).frozen).toEqual([...scripts, 'Makefile'].sort());
});

it('frees a test/run.js that is the test itself, but not one that also starts others', async () => {
  const script = "import assert from 'node:assert';\nassert.equal(price(3), 30);\n";
  const base = { 'test/run.js': script, 'test/all.js': `import './more.js';\n${script}` };
  const commands = { test: 'node test/run.js && node test/all.js' };
  const { frozen } = await freeze(base, { 'test/run.js': 'changed', 'test/all.js': 'changed' }, { commands });
  expect(frozen).toEqual(['test/all.js']);
});

it('lets a whole package come or go with its configuration', async () => {
  const pack = (folder, content) => ({ [`${folder}/package.json`]: content, [`${folder}/tsconfig.json`]: content });
  expect((await freeze(pack('old', '{}'), { ...pack('old', null), ...pack('new', '{}') })).frozen).toEqual([]);
});

it('freezes .gitignore only when it newly hides a committed file', async () => {
  expect((await freeze({ 'a.py': '' }, { '.gitignore': 'out\n' })).frozen).toEqual([]);
  expect((await freeze({ 'a.py': '' }, { '.gitignore': 'a.py\n' })).frozen).toEqual(['.gitignore']);
});
