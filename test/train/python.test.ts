import { expect, inject, test } from 'vitest';
import { python } from './python.ts';

const SETTINGS = 'scripts/train/pyproject.toml';
const SOURCES = ['bench/training', 'clients/python', 'scripts/train', 'test/train'];

test("the trainer's unit tests pass", async () => {
  const { stderr } = await python(['-m', 'unittest', 'discover', '--buffer', 'test/train'], {
    TINY_MODEL: inject('model'),
  });
  expect(stderr).toMatch(/Ran [1-9]\d* tests.*\s+OK/);
});

test('Ruff and mypy find no fault in the Python', async () => {
  const ruff = (...args) => python(['-m', 'ruff', ...args, '--no-cache', '--config', SETTINGS, ...SOURCES]);
  expect((await ruff('check')).stdout).toContain('All checks passed');
  expect((await ruff('format', '--check')).stdout).toContain('already formatted');
  const mypy = ['-m', 'mypy', '--strict', '--config-file', SETTINGS, '--cache-dir', '/dev/null', ...SOURCES];
  expect((await python(mypy, { PYTHONPATH: '' })).stdout).toContain('Success');
});
