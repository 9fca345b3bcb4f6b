import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUp, setUpServer } from './support/burnish.ts';
import { finish, together, write } from './support/model.ts';
import { attempts, PROFILE, SLUG_TEST, SLUGIFY } from './support/sample.ts';

const settings = { checks: { test: 'node --test' } };
const testOf = (title, body, imports = '') =>
  `import assert from 'node:assert/strict';\nimport fs from 'node:fs';\nimport { test } from 'node:test';\n${imports}\ntest('${title}', () => { ${body} });\n`;
const PROFILE_TEST = testOf(
  'links to a profile',
  "assert.equal(profileUrl('Ada L'), '/people/ada-l');",
  "import { profileUrl } from '../src/profile.js';",
);
const tested = together(write('test/profile.test.js', PROFILE_TEST), attempts.clean);

const value = (n) => `export const value = ${n};\n`;
const valueTest = (title, body) => testOf(title, body, "import { value } from '../src/value.js';");

test('a commit is proven only if tests of its own need its code', async () => {
  const files = {
    'src/value.js': value(0),
    'test/red.test.js': testOf('is red', "assert.fail('old');"),
    'test/mended.test.js': valueTest('waits', 'assert.ok(value >= 4);'),
    'test/limit.test.js': valueTest(
      'keeps up',
      "assert.ok(value >= Number(fs.readFileSync('test/fixtures/least', 'utf8')));",
    ),
    'test/fixtures/least': '0',
  };
  const { repo, cli } = await setUp({ files, settings });
  const unsteady = "if (!fs.existsSync('seen')) { fs.writeFileSync('seen', ''); assert.fail('once'); }";
  const cases = [
    ['a fix', true, { 'src/value.js': value(1), 'test/one.test.js': valueTest('grows', 'assert.ok(value >= 1);') }],
    ['a test that cannot load', true, { 'src/profile.js': PROFILE, 'test/profile.test.js': PROFILE_TEST }],
    ['no test', false, { 'src/value.js': value(2) }],
    ['an idle test', false, { 'src/value.js': value(3), 'test/idle.test.js': valueTest('idles', 'assert.ok(value);') }],
    ['only a test', null, { 'test/slug.test.js': `${SLUG_TEST}// More\n` }],
    ['only docs', null, { 'README.md': 'Words\n' }],
    [
      'tests that were red',
      false,
      {
        'src/value.js': value(4),
        'test/mended.test.js': `${files['test/mended.test.js']}// Mended\n`,
        'test/slug.test.js': SLUG_TEST,
      },
    ],
    ['a fixture', true, { 'src/value.js': value(5), 'test/fixtures/least': '5' }],
    ['a flaky test', null, { 'src/value.js': value(6), 'test/flaky.test.js': testOf('comes and goes', unsteady) }],
  ];
  for (const [, , change] of cases) repo.commit(change);

  const { json } = await cli('score', `HEAD~${cases.length}..HEAD`, '--json');
  expect(json.commits.map(({ proven }, i) => [cases[i][0], proven])).toEqual(cases.map((one) => one.slice(0, 2)));
});

test('a test that the checks pass over, and that fails with the code too, proves nothing', async () => {
  const { repo, cli } = await setUp({ settings: { checks: { test: 'node --test test/slug.test.js' } } });
  repo.commit({ 'src/profile.js': PROFILE, 'test/never.test.js': testOf('never passes', "assert.fail('always');") });
  expect((await cli('score', 'HEAD~1..HEAD', '--json')).json.commits).toMatchObject([{ accepted: true, proven: null }]);
});

test('tests get the dependencies that they add, and old code those that the change takes away', async () => {
  const manifest = (...names) =>
    JSON.stringify({ type: 'module', dependencies: Object.fromEntries(names.map((name) => [name, '1'])) }, null, 2);
  const install = `import fs from 'node:fs';
fs.rmSync('node_modules', { recursive: true, force: true });
for (const name of Object.keys(JSON.parse(fs.readFileSync('package.json', 'utf8')).dependencies)) {
  fs.mkdirSync('node_modules/' + name, { recursive: true });
  fs.writeFileSync('node_modules/' + name + '/index.js', '');
}`;
  const files = {
    '.gitignore': 'node_modules\n',
    'install.js': install,
    'package.json': manifest('old'),
    'src/value.js': `import 'old';\n${value(1)}`,
  };
  const { repo, cli } = await setUp({ files, settings: { checks: { ...settings.checks, setup: 'node install.js' } } });
  const idle = valueTest('idles', 'assert.ok(value);');
  repo.commit({
    'package.json': manifest('old', 'new'),
    'src/value.js': `import 'old';\n${value(2)}`,
    'test/idle.test.js': `import 'new';\n${idle}`,
  });
  repo.commit({ 'package.json': manifest('new'), 'src/value.js': value(2), 'test/idle.test.js': idle });

  const { json } = await cli('score', 'HEAD~2..HEAD', '--json');
  expect(json.commits).toMatchObject([{ proven: false }, { proven: false }]);
});

test('a slow suite has its proof beside it, which a red attempt ends', async () => {
  const files = { 'test/slow.test.js': 'await new Promise((done) => setTimeout(done, 1000));\n' };
  const coder = [attempts.clean, together(write('src/slug.js', ''), tested), attempts.repairing];
  const { api, home } = await setUpServer({ script: { coder }, files, settings });
  await api.run();
  expect((await api.run()).attempts.map(({ proven }) => proven)).toEqual([null, true]);
  expect(readdirSync(path.join(home, 'worktrees'))).toEqual([]);
});

test("a kill while the worktree holds the base's code loses none of the attempt's", async () => {
  const marks =
    "if (!fs.existsSync('src/profile.js')) { fs.writeFileSync('waiting', ''); await new Promise((done) => setTimeout(done, 1000)); }";
  const slow = `import fs from 'node:fs';\n${marks}\nawait import('../src/profile.js');\n`;
  const coder = [together(write('test/profile.test.js', slow), attempts.clean)];
  const { api, serve, home, repo } = await setUpServer({ script: { coder }, settings });
  const id = await api.submit();
  await expect.poll(() => existsSync(path.join(home, 'worktrees', id, 'waiting')), { timeout: 60_000 }).toBe(true);
  await api.kill('SIGKILL');

  const run = await (await serve()).settled(id);
  expect(run.attempts).toMatchObject([{ accepted: true, proven: true }]);
  expect(repo.git('diff', '--name-only', run.base, run.branch)).toBe('src/profile.js\ntest/profile.test.js');
});

test("the Reviewer hears of an unproven attempt, and neither the user's tests nor earlier ones prove one", async () => {
  const idle = write('test/idle.test.js', testOf('idles', 'assert.ok(fs.existsSync("src"));'));
  const coder = [
    together(idle, attempts.clean),
    attempts.clean,
    tested,
    together(write('src/slug.js', `${SLUGIFY}// Tidied\n`), finish()),
  ];
  const { api, model } = await setUpServer({ script: { coder }, settings });
  const acceptance = [{ path: 'test/profile.test.js', content: PROFILE_TEST }];
  const runs = [await api.run({ acceptance }), await api.run({ acceptance })];
  runs.push(await api.reply((await api.run()).id, 'Tidy the slugs.'));

  expect(runs.map((run) => run.attempts.map(({ proven }) => proven))).toEqual([[false], [null], [true, false]]);
  expect(model.requests.reviewer.map(({ last }) => last.includes('Not proven'))).toEqual([true, false, false, true]);
});

test('the night makes one training task of a proven run, in a suite of its own, until people disown it', async () => {
  const { cli } = await setUp({ script: { coder: [tested, tested, attempts.clean] }, settings });
  const first = await cli('run', 'Add profileUrl');
  expect(first.stdout + first.stderr).toContain('proven: its tests fail without its code');
  const { json: run } = await cli('run', 'Link to profiles of people', '--json');
  await cli('run', 'Add profileUrl with no test');
  const night = async () => (await cli('nightly', '--only', 'tasks')).stdout;

  expect(await night()).toContain('Added 2 tasks to the suite "runs".');
  const { json: listed } = await cli('eval', 'tasks', '--suite', 'runs', '--json');
  const [newest, oldest] = listed.tasks;
  expect((await cli('eval', 'tasks', newest.id, '--suite', 'runs', '--json')).json).toMatchObject({
    runId: run.id,
    split: 'train',
    solution: run.commit,
    prompt: expect.stringMatching(/^Link to profiles of people\n.*`profileUrl/s),
    tests: [{ path: 'test/profile.test.js' }],
    failToPass: ['test/profile.test.js > links to a profile'],
  });
  expect((await cli('eval', 'tasks')).stderr).toContain('The suite "main" has no tasks');

  await cli('eval', 'remove', oldest.id, '--suite', 'runs');
  await cli('verdict', run.id, 'reject');
  expect(await night()).toMatch(/(?<!Added.*)Removed 1 task/);
  expect(await night()).toContain('No proven run is new.');
});
