import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countsOf } from '../../features/datasets/counts.ts';
import { fingerprintOf } from '../../features/datasets/fingerprint.ts';
import { giveVerdict } from '../../rewards/outcomes/verdict.ts';
import { call } from '../../test/support/project.ts';
import { records, step } from '../../test/support/records.ts';
import { excludePair, getPair, listPairs, restorePair } from './pairs.ts';

const attempt = (text, more) => ({ files: { 'a.js': `${text}\n` }, messages: step('write', { text }), ...more });
const [bad, worse] = [attempt('bad'), attempt('worse')];
const good = attempt('good', { accepted: true, reward: 2 });
const rival = attempt('rival', { accepted: true, candidate: 2 });
const idsIn = ({ items }) => items.map(({ id }) => id);

test('pairs are listed newest first, with their reasons, in pages that may end within a run', async () => {
  const { run, commit, project } = await records();
  await run([good], { outcome: { landed: true, keptCommit: commit({ 'a.js': 'kept\n' }) } });
  await run([good, rival]);
  await run([bad, worse]);
  await run([bad, worse, good]);
  await run([bad, good], { status: 'running' });
  const opened = await project();

  const pairs = [];
  for (let page = {}; page.nextCursor !== null; ) {
    page = await call(listPairs, { limit: 1, cursor: page.nextCursor }, opened);
    pairs.push(...page.items);
  }
  expect(pairs).toMatchObject([
    { id: 'run4-1-3', source: 'repair', chosen: { attempt: 3, reward: 2 }, why: expect.stringContaining('accepted') },
    { id: 'run4-2-3', rejected: { attempt: 2, patch: expect.stringContaining('+worse') } },
    { id: 'run2-1-2', source: 'rivals', why: expect.stringContaining('higher reward') },
    { id: 'run1-kept', chosen: { attempt: null, patch: expect.stringContaining('+kept') }, exclusion: null },
  ]);
  await expect(call(getPair, { id: 'run3-1-2' }, opened)).rejects.toThrow(/No pair has the id/);
});

test('an excluded pair leaves every view, takes the labelled rows of its attempts along, and can come back', async () => {
  const { run, project, exported } = await records();
  await run([good, rival]);
  await run([bad, worse, good]);
  const opened = await project();
  const before = await fingerprintOf(opened);
  await call(excludePair, { id: 'run1-1-2', reason: 'Both are fine' }, opened);
  await call(excludePair, { id: 'run2-1-3' }, opened);
  expect((await call(excludePair, { id: 'run1-1-2' }, opened)).exclusion.reason).toBe('Both are fine');

  for (const [format, view, rows, excluded] of [
    ['dpo', 'patch', 1, 2],
    ['dpo', 'step', 0, 1],
    ['kto', 'patch', 1, 4],
    ['sft', 'step', 0, 3],
    ['rewards', 'patch', 5, undefined],
  ]) {
    const result = await exported(format, { view });
    expect([format, view, result.rows, result.drops.excluded]).toEqual([format, view, rows, excluded]);
    expect(readFileSync(result.card, 'utf8').includes(`| \`excluded\` | ${excluded} |`)).toBe(excluded !== undefined);
  }
  expect(idsIn(await call(listPairs, { limit: 9, excluded: true }, opened))).toEqual(['run2-1-3', 'run1-1-2']);
  expect(idsIn(await call(listPairs, { limit: 9, excluded: false }, opened))).toEqual(['run2-2-3']);
  expect(await fingerprintOf(opened)).not.toBe(before);

  for (const id of ['run1-1-2', 'run2-1-3']) await call(restorePair, { id }, opened);
  expect((await exported('dpo')).rows).toBe(3);
});

test('an exclusion holds for a repeat of its pair, when the sides change places, and when the pair is gone', async () => {
  const { run, project, exported } = await records();
  await run([good, { ...bad, candidate: 2 }, { ...bad, candidate: 3 }]);
  await run([good, rival]);
  await run([bad, good]);
  const opened = await project();
  for (const id of ['run1-1-2', 'run2-1-2', 'run3-1-2']) await call(excludePair, { id }, opened);
  for (const id of ['run2', 'run3']) await giveVerdict(opened.store, id, { accepted: false });

  for (const view of ['patch', 'step']) expect((await exported('dpo', { view })).rows).toBe(0);
  expect((await call(listPairs, { limit: 2 }, opened)).items).toMatchObject([
    { id: 'run3-1-2', why: expect.stringContaining('no pair at present'), exclusion: {} },
    { id: 'run2-1-2', chosen: { attempt: 2 }, why: expect.stringContaining('a person rejected'), exclusion: {} },
  ]);
  await call(restorePair, { id: 'run3-1-2' }, opened);
  expect((await exported('kto')).lines.map(({ task }) => task)).toEqual(['run3', 'run3']);
});

test('a count is kept until something changes, and stops when nobody waits for it', async () => {
  const { run, project } = await records();
  await run([bad, good]);
  const opened = await project();
  const hungUp = AbortSignal.abort();

  await expect(countsOf(opened, { format: 'dpo' }, hungUp)).rejects.toThrow(/abort/);
  expect(await countsOf(opened, { format: 'dpo' })).toMatchObject({ runs: 1, rows: 1, drops: [] });
  expect(await countsOf(opened, { format: 'openai-dpo' }, hungUp)).toMatchObject({ format: 'openai-dpo', rows: 1 });
  await call(excludePair, { id: 'run1-1-2' }, opened);
  expect(await countsOf(opened, { format: 'dpo' })).toMatchObject({
    rows: 0,
    drops: [{ reason: 'excluded', count: 1 }],
  });
});
