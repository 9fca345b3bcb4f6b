import { expect, test } from 'vitest';
import { setUp } from './support/burnish.ts';
import { call } from './support/model.ts';

const MATHS = `export function double(n) {
  return n * 2;
}

export function isEven(n) {
  return n % 2 === 0;
}

export function neverCalled(n) {
  return n + 1;
}
`;
const SIGN = `export function sign(n) {
  return n < 0 ? 'minus' : 'plus';
}
`;
const MENDED = SIGN.replace('{\n', "{\n  if (Number.isNaN(n)) throw new RangeError('No number');\n");
const HEAD = "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n";
const TESTS = `${HEAD}import { double, isEven } from '../src/maths.js';
import { sign } from '../src/sign.js';
import { half } from '../vendor/half.js';
import { triple } from '../src/secret.js';
test('doubles', () => assert.equal(double(3), 6));
test('tells even numbers', () => assert.deepEqual([isEven(4), isEven(3)], [true, false]));
test('signs', () => assert.deepEqual([sign(-1), sign(0), sign(1)], ['minus', 'plus', 'plus']));
test('uses the others', () => assert.equal(half(triple(4)), 6));
test('is always red', () => assert.equal(double(1), 'two'));
`;
const REFUSING = `${TESTS}test('refuses NaN', () => assert.throws(() => sign(NaN), RangeError));\n`;
const FILES = {
  '.burnishignore': 'src/secret.js\n',
  'src/maths.js': MATHS,
  'src/sign.js': SIGN,
  'src/secret.js': 'export const triple = (n) => n * 3;\n',
  'vendor/half.js': 'export const half = (n) => n / 2;\n',
  'test/maths.test.js': TESTS,
};
const settings = (command: string) => ({ checks: { test: command }, evals: { testShare: 0 } });

test('synthesis makes tasks of all kinds that their solutions solve, and adds nothing the second time', async () => {
  const world = { files: FILES, settings: settings('node test/maths.test.js'), env: { BURNISH_MODEL: '' } };
  const { repo, cli, serve } = await setUp(world);
  const head = repo.commit({ 'src/sign.js': MENDED, 'test/maths.test.js': REFUSING }, 'Refuse NaN');
  repo.save({ 'src/maths.js': 'unfinished' });
  const before = repo.git('status', '--porcelain', '--branch');

  const first = await cli('eval', 'synth', '--limit', '2', '--json');
  const { tasks, added } = (await cli('eval', 'synth', '--limit', '7', '--json')).json;
  expect(tasks.slice(0, 2)).toEqual(first.json.tasks);
  expect(added).toBe(5);
  expect(new Set(tasks.map(({ kind }) => kind))).toEqual(new Set(['mutation', 'removal', 'revert', 'combination']));
  expect(repo.git('status', '--porcelain', '--branch')).toBe(before);
  expect(await cli('eval', 'synth', '--limit', '7', '--json')).toMatchObject({ stderr: '', json: { tasks, tried: 0 } });

  for (const { base, solution, prompt, failToPass, functions, touched } of tasks) {
    expect(repo.git('rev-list', solution).split('\n')).toEqual([solution, base]);
    expect(repo.git('diff', '--name-only', solution, head)).toBe('');
    expect(repo.git('diff', '--name-only', base, head).split('\n')).toEqual(touched);
    expect(functions.join()).not.toMatch(/neverCalled|half|triple/);
    expect(failToPass.join()).not.toContain('always red');
    expect(prompt).toContain(failToPass[0]);
    expect(prompt).not.toMatch(/src\/|return n/);
  }
  const revert = tasks.find(({ kind }) => kind === 'revert');
  expect(repo.git('show', `${revert.base}:src/sign.js`)).toBe(SIGN.trim());
  expect(revert.failToPass).toEqual(['test/maths.test.js > refuses NaN']);

  const api = await serve();
  const { id, base, solution } = tasks.find(({ kind }) => kind === 'combination');
  const score = await api.post('/v1/score', { task: id, diff: `${repo.git('diff', base, solution)}\n` });
  expect(score.body).toMatchObject({ result: 'solved' });

  await cli('eval', 'remove', id);
  const refilled = (await cli('eval', 'synth', '--limit', '7', '--json')).json.tasks;
  expect(refilled.map((task) => task.id)).not.toContain(id);
});

test('a test that fails only when it is run apart proves nothing, and a model may reword a prompt', async () => {
  const files = {
    'src/maths.js': MATHS,
    'test/a.js': `${HEAD}import { writeFileSync } from 'node:fs';\ntest('prepares', () => writeFileSync('ready', ''));\n`,
    'test/b.test.js': `${HEAD}import { rmSync } from 'node:fs';\nimport { double } from '../src/maths.js';
test('needs the other', () => { double(1); rmSync('ready'); });\n`,
  };
  // Like a runner that takes files, it runs them all unless it is given some.
  const all = '[ $# = 0 ] && set test/a.js test/*.test.js; for file; do node --test $file || red=1; done; exit $red';
  const script = { reword: () => call('record_report', { text: 'Slugs are wrong' }) };
  const { cli, model } = await setUp({
    script,
    files: { ...files, 'run/mocha': all },
    settings: settings('sh run/mocha'),
  });

  const { tasks, skipped } = (await cli('eval', 'synth', '--limit', '3', '--concurrency', '1', '--reword', '--json'))
    .json;
  expect(tasks.map(({ kind, functions }) => `${kind} ${functions}`)).not.toContain('mutation src/maths.js#double');
  expect(skipped.flaky).toBeGreaterThan(0);
  expect(tasks[0].prompt).toMatch(/^Slugs are wrong\n\nThe test ".*" fails\./);
  expect(model.requests.reword[0].text).not.toMatch(/toLowerCase|n \* 2/);
});

test('code that a held-out mined task wrote makes no task, and its commit is not undone', async () => {
  const checks = { test: 'node test/maths.test.js' };
  const { repo, cli } = await setUp({ files: FILES, settings: { checks, evals: { testShare: 1 } } });
  repo.commit({ 'src/sign.js': MENDED, 'test/maths.test.js': REFUSING }, 'Make sign refuse NaN with a RangeError');
  expect((await cli('eval', 'mine', '--json')).json.tasks).toMatchObject([{ split: 'test' }]);

  const { json, stderr } = await cli('eval', 'synth', '--limit', '3', '--json');
  expect(stderr).toContain('Leaving out 1 function');
  expect(json.tasks.flatMap(({ touched }) => touched)).toEqual(['src/maths.js', 'src/maths.js', 'src/maths.js']);
});

test('no task brings back a secret, or breaks code that is among the documents or has a built copy', async () => {
  const token = `ghp_${'A1b2C3d4E5f6'.repeat(3)}`;
  const login = (fallback: string) => `export function login(token) {\n${fallback}  return token;\n}\n`;
  const tests = `${HEAD}import { login } from '../src/login.js';\nimport { double } from '../docs/maths.js';
import { sign } from '../src/sign.js';
test('doubles', () => assert.deepEqual([double(3), sign(1)], [6, 'plus']));\n`;
  const files = {
    'src/sign.js': SIGN,
    'dist/all.js': SIGN.replaceAll("'", '"'),
    'src/login.js': login(`  token ||= '${token}';\n`),
    'docs/maths.js': MATHS,
    'test/a.test.js': tests,
  };
  const { repo, cli } = await setUp({ files, settings: settings('node test/a.test.js') });
  const refusing = `${tests}test('has no token of its own', () => assert.equal(login(''), ''));\n`;
  repo.commit({ 'src/login.js': login(''), 'test/a.test.js': refusing }, 'Drop the token');

  const { json, stderr } = await cli('eval', 'synth', '--concurrency', '1', '--json');
  expect(stderr).toContain('1 function with a copy in a generated file, such as dist/all.js');
  expect(json.tasks).toMatchObject([{ kind: 'removal', touched: ['src/login.js'] }]);
});

test('a suite that fails as it is, and a repository with no code, are refused with the remedy', async () => {
  const { repo, cli } = await setUp({ settings: settings('echo no database; exit 1') });
  expect(await cli('eval', 'synth')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/fails on the code as it is.*no database.*checks\.test/),
  });
  repo.commit({ 'src/slug.js': '// Nothing yet.\n' }, 'Empty the code');
  expect(await cli('eval', 'synth')).toMatchObject({ code: 2, stderr: expect.stringContaining('has no function') });
});
