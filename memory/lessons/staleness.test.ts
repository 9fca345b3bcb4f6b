import { expect, test } from 'vitest';
import { settleReward } from '../../rewards/outcomes/settle.ts';
import { addRuns, projectWith } from '../../test/support/project.ts';
import { markStale } from './staleness.ts';

const PAY =
  "export function pay(order) {\n  logger.info('paying for the order', order.id);\n  return order.total;\n}\n";

/** A lesson about the second line of a file that is on a branch. */
async function cited(more = {}) {
  const { repo, store, open } = await projectWith({});
  const project = await open();
  const run = await addRuns(project);
  repo.git('switch', '--quiet', '--create', 'run');
  const code = [{ commit: repo.commit({ 'src/pay.js': PAY }), file: 'src/pay.js', startLine: 2, endLine: 2, ...more }];
  repo.git('switch', '--quiet', 'main');
  const citations = [{ signal: 'message', at: run.createdAt, runId: run.id, code }];
  await store.lessons.edit(run, { add: [{ text: 'Use the logger.', replaces: [], citations }], retire: [] });

  async function isStale() {
    await markStale(store, project.repository, { target: 'main', signal: new AbortController().signal });
    return (await store.lessons.active(project.repository.id))[0].stale;
  }
  return {
    ...repo,
    isStale,
    land: () => store.outcomes.update([{ id: run.id, values: { landed: true } }], settleReward),
  };
}

test.each([
  ['its file is deleted', true, { 'src/pay.js': null }],
  ['its line is deleted', true, { 'src/pay.js': PAY.replace(/.*logger.*\n/, '') }],
  ['its file is renamed', false, { 'src/pay.js': null, 'lib/charge.ts': PAY }],
  [
    'it is moved and wrapped anew',
    false,
    { 'src/pay.js': 'export {};\n', 'README.js': PAY.replace("', ", "',\n    ") },
  ],
  ['it is renamed and edited at once', false, { 'src/pay.js': null, 'lib/pay.ts': PAY.replace('.id', '.number') }],
  ['a name in it is changed', false, { 'src/pay.js': PAY.replace('.id', '.number') }],
])('when %s, a lesson about merged code is stale: %s', async (_, isStale, changes) => {
  const w = await cited();
  w.git('merge', 'run');
  w.commit(changes);
  expect(await w.isStale()).toBe(isStale);
});

test('code that was never merged is not gone, but code that was squashed can go', async () => {
  const w = await cited();
  expect(await w.isStale()).toBe(false);
  w.commit({ 'src/pay.js': PAY }, 'Squashed');
  await w.land();
  w.commit({ 'src/pay.js': null });
  expect(await w.isStale()).toBe(true);
});

test('a lesson is not stale because the code that was objected to has gone', async () => {
  const w = await cited({ faulty: true });
  w.git('merge', 'run');
  w.commit({ 'src/pay.js': null });
  expect(await w.isStale()).toBe(false);
});
