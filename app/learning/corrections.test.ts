import { expect, test } from 'vitest';
import * as schema from '../../store/schema.ts';
import { call } from '../../test/support/project.ts';
import { records } from '../../test/support/records.ts';
import { getLessonCode, listCorrections } from './corrections.ts';
import { acceptLesson, editLesson, retireLesson } from './lessons.ts';

const SLIPPED = { 'a.js': 'one\ntwo\nthree\nconsole.log(4)\nfive\nsix\nseven\n' };

async function corrected(files, env) {
  const world = await records(files, env);
  const { insert, repositoryId, project } = world;
  const perform = async (operation, input) => call(operation, input, await project());
  return {
    ...world,
    perform,
    lesson: (id, more) => insert(schema.lessons, { id, repositoryId, text: id, source: 'correction', ...more }),
    list: (query) => perform(listCorrections, { limit: 50, ...query }),
    code: (id, slips = 10) => perform(getLessonCode, { id, slips }),
  };
}

const at = (lessonId, line = 4) => ({ lessonId, file: 'a.js', line, text: 'Do not.' });
const broke = (...violations) => ({ files: SLIPPED, violations });
const reviewed = (approved, comments, more) => ({
  files: SLIPPED,
  review: { approved, comments, dismissed: [], ...more },
});
const said = (more) => ({ signal: 'message', at: '2026-03-01T12:00:00Z', code: [], ...more });

test('a slip counts once for its run, and only if a correction had an attempt rejected', async () => {
  const { lesson, run, list, code } = await corrected();
  lesson('logs');
  lesson('typed', { source: 'person' });
  lesson('own', { source: 'run' });

  const twice = await run([broke(at('logs'), at('logs', 5), at('own')), broke(at('logs', 6))]);
  const read = await run([reviewed(false, [at('logs'), at('typed'), { file: 'a.js', text: 'Rename it.' }])]);
  await run([reviewed(true, [at('logs')])]);
  const dismissedViolations = [{ violation: at('logs'), reason: 'This is the logger.' }];
  await run([broke(at('logs')), { ...reviewed(true, [], { dismissedViolations }), accepted: true }]);

  expect(await list()).toMatchObject({
    totals: { given: 2, stopped: 3, repeated: 0 },
    items: [
      { id: 'typed', stopped: 1 },
      { id: 'logs', stopped: 2 },
    ],
  });
  const lines = { startLine: 2, text: 'two\nthree\nconsole.log(4)\nfive\nsix' };
  expect((await code('logs')).slips).toMatchObject([
    { runId: read.id, stoppedBy: 'reviewer', code: [lines] },
    { runId: twice.id, stoppedBy: 'guard', attempt: 1, places: [{ line: 4 }, { line: 5 }], code: [lines] },
  ]);
  expect(await code('logs', 1)).toMatchObject({ stopped: 2, slips: [{ runId: read.id }] });
  expect((await code('own')).stopped).toBe(1);
});

test("an eval's slips do not count", async () => {
  const { lesson, run, list, insert, repositoryId } = await corrected();
  lesson('logs');
  insert(schema.repositories, { id: 99, path: '/copy', originId: repositoryId });
  await run([broke(at('logs'))], { repositoryId: 99 });
  expect((await list()).totals).toEqual({ given: 1, stopped: 0, repeated: 0 });
});

test('a proposal counts once it is accepted, and its citations are no repeats', async () => {
  const { lesson, list, perform } = await corrected();
  const citations = [said({ signal: 'review-comment' }), said({ signal: 'review-comment' })];
  lesson('taken', { status: 'proposed', citations });
  lesson('declined', { status: 'proposed', citations });
  expect((await list()).totals.given).toBe(0);

  await perform(acceptLesson, { id: 'taken' });
  expect(await perform(retireLesson, { id: 'declined' })).toMatchObject({ retiredBecause: 'declined' });
  expect(await list()).toMatchObject({ totals: { given: 1, repeated: 0 }, items: [{ id: 'taken' }] });
});

test('an edited correction is still one, with its slips and repeats, and the totals are of all pages', async () => {
  const { lesson, run, list, code, perform } = await corrected();
  lesson('other');
  lesson('logs', { citations: [said(), said({ repeat: true })] });
  await run([broke(at('logs'))]);
  const { id } = await perform(editLesson, { id: 'logs', text: 'Use the logger.' });
  await run([broke(at(id))]);

  const totals = { given: 2, stopped: 2, repeated: 1 };
  const first = await list({ limit: 1 });
  expect(first).toMatchObject({ totals, items: [{ id, stopped: 2, repeated: 1 }] });
  expect(await list({ cursor: first.nextCursor })).toMatchObject({
    totals,
    items: [{ id: 'other' }],
    nextCursor: null,
  });
  expect((await code(id)).slips).toHaveLength(2);
});

test('cited lines come without secrets or hidden files, and what git has lost is said to be gone', async () => {
  const secret = 'first-half-9f8e7d6c5b4a\nsecond-half-1a2b3c4d5e6f';
  const files = { 'a.js': `one\n${secret}\nfour\n`, 'private.js': 'hush\n', '.burnishignore': 'private.js\n' };
  const { lesson, code, base } = await corrected(files, { DEPLOY_SECRET: secret });
  const cite = (file, startLine, commit = base) => ({ commit, file, startLine, endLine: 4 });
  const cited = [cite('a.js', 3), cite('private.js', 1), cite('a.js', 1, 'f'.repeat(40)), cite('b.js', 1)];
  lesson('logs', { citations: [said({ code: cited })] });

  expect((await code('logs')).citations[0].code).toMatchObject([
    { text: '[redacted]\nfour' },
    { text: null, missing: 'hidden' },
    { text: null, missing: 'gone' },
    { text: null, missing: 'gone' },
  ]);
});
