import { expect, it } from 'vitest';
import { putFiles, worktreeWith } from '../../test/support/unit.ts';
import { setupTreeOf, toRelock } from './manifests.ts';

it.each([
  ['npm ci && npm run build', 'npm install && npm run build'],
  ['pnpm install --frozen-lockfile', 'pnpm install --no-frozen-lockfile'],
  ['corepack enable && pnpm i && pnpm build', 'corepack enable && pnpm i --no-frozen-lockfile && pnpm build'],
  ['pnpm install --no-lockfile', 'pnpm install --no-lockfile'],
  ['yarn install --immutable', 'yarn install --no-immutable'],
  ['yarn install --frozen-lockfile', 'yarn install'],
  ['uv sync --frozen --group dev && cargo fetch --locked', 'uv sync --group dev && cargo fetch'],
  ['env A=1 poetry install --with dev', 'env A=1 poetry lock && env A=1 poetry install --with dev'],
  ['go mod download', 'go mod download all'],
  ['make deps', 'make deps'],
])('the set-up `%s` updates its lockfile as `%s`', (setup, relock) => {
  expect(toRelock(setup)).toBe(relock);
});

it("a set-up gets the Coder's dependencies, but not its code or its scripts", async () => {
  const base = { 'package.json': '{"scripts":{"prepare":"tsc"}}', 'a.js': '1' };
  const { repository, worktree, git } = await worktreeWith(base);
  await putFiles(worktree.root, {
    'package.json': '\uFEFF{"scripts":{"prepare":"node a.js"},"dependencies":{"b":"1"}}',
    'lib/package.json': '{"name":"lib","scripts":{"postinstall":"node a.js"}}',
    'a.js': '2',
  });
  const tree = await setupTreeOf(repository, { base: 'HEAD', work: await worktree.snapshot() });
  const read = async (file) => JSON.parse(await git.text(['show', `${tree}:${file}`]));
  expect(await read('package.json')).toEqual({ scripts: { prepare: 'tsc' }, dependencies: { b: '1' } });
  expect(await read('lib/package.json')).toEqual({ name: 'lib' });
  expect(await read('a.js')).toBe(1);
});
