import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { detectChecks } from './detect.ts';

async function detect(files: Record<string, string>, { tracked = true } = {}) {
  const root = await mkdtemp(path.join(tmpdir(), 'burnish-detect-'));
  onTestFinished(() => rm(root, { recursive: true }));
  for (const [file, text] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(root, file)), { recursive: true });
    await writeFile(path.join(root, file), text);
  }
  if (tracked) execFileSync('sh', ['-c', 'git init -q && git add -A'], { cwd: root });
  return detectChecks(root);
}

const packageJson = (fields: object) => ({ 'package.json': JSON.stringify(fields) });
const NODE = packageJson({ scripts: { test: 'vitest' }, devDependencies: { vitest: '4' } });
const PYTESTS = { 'tests/test_a.py': '' };
const PIP = 'python3 -m venv .venv && .venv/bin/python -m pip install';

describe('a Node project', () => {
  it('gets a check for each script, under its usual spellings', async () => {
    const scripts = { lint: 'a', 'type-check': 'b', test: 'c', build: 'd', 'test:e2e': 'e' };
    expect(await detect({ ...packageJson({ scripts }), 'package-lock.json': '{}' })).toEqual({
      setup: 'npm ci',
      lint: 'npm run lint',
      typecheck: 'npm run type-check',
      test: 'npm test',
      build: 'npm run build',
      e2e: 'npm run test:e2e',
    });
  });

  it.each([
    [{ 'pnpm-lock.yaml': '', 'package-lock.json': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
    [{ 'yarn.lock': '# yarn lockfile v1' }, 'yarn install --frozen-lockfile', 'yarn test'],
    [{ 'yarn.lock': '__metadata:\n  version: 8' }, 'yarn install --immutable', 'yarn test'],
    [{}, 'npm install --no-package-lock', 'npm test'],
    [{ 'node_modules/a/index.js': '' }, undefined, 'npm test'],
    [{ 'package-lock.json': '', '.gitignore': 'package-lock.json' }, 'npm install --no-package-lock', 'npm test'],
  ])('with %j is set up by %s', async (files, setup, test) => {
    expect(await detect({ ...NODE, ...files })).toEqual({ setup, test });
  });

  it('trusts packageManager over a stray lockfile', async () => {
    const manifest = packageJson({ packageManager: 'pnpm@10.0.0', dependencies: { a: '1' } });
    expect(await detect({ ...manifest, 'yarn.lock': '' })).toEqual({ setup: 'pnpm install --no-lockfile' });
  });

  it("has no test check when it has only npm's placeholder", async () => {
    expect(await detect(packageJson({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }))).toEqual({});
  });

  it('passes over scripts that watch or rewrite files', async () => {
    const scripts = { test: 'jest --watch', 'test:ci': 'jest', lint: 'eslint --fix .', 'lint:check': 'eslint .' };
    expect(await detect(packageJson({ scripts }))).toEqual({ test: 'npm run test:ci', lint: 'npm run lint:check' });
  });

  it('is read before git knows it, with a byte order mark', async () => {
    const files = { 'package.json': `\uFEFF${NODE['package.json']}`, 'package-lock.json': '' };
    expect(await detect(files, { tracked: false })).toEqual({ setup: 'npm ci', test: 'npm test' });
  });

  it('is not made a Python project by its docs or its examples', async () => {
    const docs = await detect({ ...NODE, 'requirements.txt': 'mkdocs', 'docs/conf.py': '' });
    expect(docs).toEqual(await detect(NODE));
    expect(await detect({ ...NODE, 'examples/a/test_a.py': '' })).toEqual(docs);
  });
});

describe('a Python project', () => {
  it('with nothing to install just runs pytest', async () => {
    const files = { 'a.py': '', 'test_a.py': '', 'pyproject.toml': '[tool.ruff]' };
    expect(await detect(files)).toEqual({ test: 'python3 -m pytest' });
  });

  it('without tests has no test check', async () => {
    expect(await detect({ 'a.py': '' })).toEqual({});
  });

  it('is installed with its test extra, and linted only by the tools that it declares', async () => {
    const pyproject = `
      [build-system]
      [project]
      optional-dependencies = { docs = ["sphinx"], tests = ["pytest>=8"] }
      [tool.ruff]
      [tool.mypy]`;
    expect(await detect({ ...PYTESTS, 'pyproject.toml': pyproject, 'requirements-mypy.txt': 'mypy==1' })).toEqual({
      setup: `${PIP} -e '.[tests]' -r requirements-mypy.txt`,
      typecheck: '.venv/bin/python -m mypy .',
      test: '.venv/bin/python -m pytest',
    });
  });

  it.each([
    [{ 'requirements.txt': 'flask\r\n' }, '-r requirements.txt pytest'],
    [{ 'requirements/dev.txt': '-r dev.txt\n-r all.txt', 'requirements/all.txt': 'pytest' }, '-r requirements/dev.txt'],
    [{ 'pyproject.toml': '[project]\ndependencies = ["flask>=3"]' }, "'flask>=3' pytest"],
    [{ 'setup.py': 'setup(extras_require={"test": TEST})' }, "-e '.[test]' pytest"],
    [{ 'setup.py': '', 'setup.cfg': '[options.extras_require]\ntesting =\n  pytest' }, "-e '.[testing]'"],
    [
      { 'pyproject.toml': '[dependency-groups]\ndev = [{ include-group = "a" }]\na = ["pytest"]' },
      "'pip>=25.1' && .venv/bin/python -m pip install --group dev",
    ],
    [{ 'requirements.txt': 'a==1 --hash=sha256:0' }, '-r requirements.txt && .venv/bin/python -m pip install pytest'],
  ])('with %j has pip install %s', async (files, targets) => {
    expect((await detect({ ...PYTESTS, ...files })).setup).toBe(`${PIP} ${targets}`);
  });

  it('locked by uv syncs the groups that its checks need', async () => {
    const pyproject = '[dependency-groups]\ntest = ["pytest"]\nlint = ["ruff"]\ndocs = ["sphinx"]\n[tool.ruff]';
    expect(await detect({ ...PYTESTS, 'pyproject.toml': pyproject, 'uv.lock': '' })).toEqual({
      setup: 'uv sync --frozen --group test --group lint',
      lint: '.venv/bin/python -m ruff check --no-fix',
      test: '.venv/bin/python -m pytest',
    });
  });

  it("managed by Poetry is installed in the worktree, never in the user's active environment", async () => {
    const pyproject = '[tool.poetry.group.test.dependencies]\npytest = "*"';
    const { setup } = await detect({ ...PYTESTS, 'pyproject.toml': pyproject, 'poetry.lock': '' });
    expect(setup).toMatch(/^env -u VIRTUAL_ENV .*IN_PROJECT=1 poetry install --with test$/);
  });

  it("keeps flake8 out of .venv without dropping the project's own exclusions", async () => {
    const files = { ...PYTESTS, 'requirements.txt': 'flake8', '.flake8': '[flake8]\nextend-exclude =\n  old,\n  gen' };
    expect((await detect(files)).lint).toBe('.venv/bin/python -m flake8 --extend-exclude=old,gen,.venv');
  });
});

describe('detectChecks', () => {
  it('vets, tests and builds a Go module', async () => {
    expect(await detect({ 'go.mod': 'module a\nrequire example.com/b v1.0.0' })).toEqual({
      setup: 'go mod download',
      lint: 'go vet ./...',
      test: 'go test ./...',
      build: 'go build -o /dev/null ./...',
    });
  });

  it('covers a whole Cargo workspace, with Clippy where it is configured', async () => {
    expect(await detect({ 'Cargo.toml': '[workspace.lints.clippy]', 'Cargo.lock': '' })).toEqual({
      setup: 'cargo fetch --locked',
      lint: 'cargo clippy --workspace --all-targets -- -D warnings',
      test: 'cargo test --workspace',
      build: 'cargo build --workspace',
    });
    expect(await detect({ 'Cargo.toml': '[package]' })).not.toHaveProperty('lint');
  });

  it('joins the commands of several ecosystems', async () => {
    const { test } = await detect({ ...NODE, ...PYTESTS, 'go.mod': 'module a' });
    expect(test).toBe('npm test && python3 -m pytest && go test ./...');
  });

  it.each([
    ['package.json', '{"scripts": '],
    ['package.json', 'null'],
    ['package.json', '{"scripts": []}'],
    ['pyproject.toml', '[project'],
    ['pyproject.toml', 'project.dependencies = 3'],
    ['Cargo.toml', '= 1'],
  ])('names a malformed %s (%s) and the remedy', async (file, text) => {
    const message = expect.stringMatching(new RegExp(`^${file} is malformed .*Correct it`));
    await expect(detect({ [file]: text })).rejects.toMatchObject({ kind: 'invalid', message });
  });
});
