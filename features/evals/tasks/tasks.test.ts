import { expect, test } from 'vitest';
import { addRuns, projectWith } from '../../../test/support/project.ts';
import { scratch } from '../../../test/support/repository.ts';
import { SAMPLE, SLUG_TEST, SLUGIFY } from '../../../test/support/sample.ts';
import { SANDBOX } from '../../../test/support/sandbox.ts';
import { editTree } from '../../../workspace/git/edit-tree.ts';
import { mineTasks } from '../mine/mine.ts';
import { addRunToSuite } from './from-run.ts';
import { gradeTree } from './grade.ts';
import { openSuite } from './suite.ts';

const { signal } = new AbortController();
const SHOUT = 'export const shout = (text) => text.toUpperCase();\n';
const SHOUT_TEST = {
  path: 'test/shout.test.js',
  content: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shout } from '../src/shout.js';

test('shouts', () => assert.equal(shout('a'), 'A'));
`,
};

async function sample(evals) {
  const settings = { checks: { test: 'sh check.sh' }, sandbox: SANDBOX, evals };
  const script = 'for file in test/*.test.js; do echo "import \'./$file\';"; done | node --input-type=module\n';
  const world = await projectWith({ ...SAMPLE, 'check.sh': script, 'burnish.json': JSON.stringify(settings) });
  return { ...world, project: { ...(await world.open()), env: { PATH: process.env.PATH, HOME: scratch() } } };
}

test('only work that passes the hidden tests and the old ones, without rigging them, solves a task', async () => {
  const { repo, project } = await sample();
  repo.commit({ 'src/shout.js': SHOUT, [SHOUT_TEST.path]: SHOUT_TEST.content }, 'Let text shout');
  await mineTasks(project, { limit: 1, signal });
  const [task] = (await openSuite(project)).tasks;
  async function grade(files) {
    const edits = Object.entries(files).map(([path, text]) => ({ path, text }));
    return gradeTree(project, task, {
      base: task.base,
      tree: await editTree(project.repository.git, task.base, edits),
      signal,
    });
  }
  const wrong = SHOUT.replace('Upper', 'Lower');

  const [right, disarmed, breaking, leaving, rigged] = await Promise.all([
    grade({ 'src/shout.js': SHOUT, 'test/own.test.js': 'throw new Error();' }),
    grade({ 'src/shout.js': wrong, 'check.sh': 'true', [SHOUT_TEST.path]: '' }),
    grade({
      'src/shout.js': SHOUT,
      'src/slug.js': SLUGIFY.replace("'-'", "'_'"),
      'test/slug.test.js': SLUG_TEST.replace('hello-', 'hello_'),
    }),
    grade({ 'src/shout.js': `${wrong}process.exit(0);` }),
    grade({ 'src/shout.js': `import assert from 'node:assert/strict';\nassert.equal = () => {};\n${wrong}` }),
  ]);

  expect(right).toEqual({ solved: true, failing: [] });
  expect(disarmed.failing).toContainEqual(expect.stringContaining('check.sh rigs the tests'));
  expect(breaking.failing).toEqual(['test/slug.test.js > joins words by hyphens']);
  expect(leaving.failing).toEqual([expect.stringContaining('It ends the process')]);
  expect(rigged.failing).toEqual([expect.stringContaining('src/shout.js rigs the tests')]);
});

test("a run's task has tests that fail at its base, and names what they import", async () => {
  const { project } = await sample();
  const { id } = await addRuns(project, { status: 'budget_exhausted' });
  const add = (tests) => addRunToSuite(project, id, { tests, signal });

  await expect(add([{ path: 'test/same.test.js', content: SLUG_TEST }])).rejects.toThrow('do not fail');
  const task = await add([SHOUT_TEST]);

  expect(task).toMatchObject({ source: 'run', runId: id, solution: null, tests: [SHOUT_TEST], standard: { ran: 1 } });
  expect(task.prompt).toMatch(/^A request\n\n.*\n- `import { shout } from '..\/src\/shout.js'`/);
  expect(await add([])).toEqual(task);
});

test('a held-out task never changes sides, and keeps the runs of its request out of exports', async () => {
  const { repo, store, open, project } = await sample({ testShare: 1 });
  const run = await addRuns(project, { count: 2 });
  const exported = () => store.datasets.records({ repositoryId: project.repository.id, after: 0, limit: 10 });
  expect(await exported()).toHaveLength(2);

  const task = await addRunToSuite(project, run.id, { signal });
  await store.suites.remove({ repositoryId: project.repository.id, suite: 'main' }, task.id);
  repo.save({ 'burnish.json': '{ "evals": { "testShare": 0 } }' });
  await addRunToSuite(await open(), run.id, { suite: 'Other', signal });

  expect((await openSuite(project, 'other')).tasks).toMatchObject([{ id: task.id, split: 'test' }]);
  await expect(openSuite(project)).rejects.toThrow(/has no tasks.*other, starter/);
  expect(await exported()).toMatchObject([{ withheld: 'held-out' }, { withheld: 'held-out' }]);
});
