import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { records } from '../../test/support/records.ts';
import { exportDatasets } from './datasets.ts';

test('the night writes train and test files, and again only when something that they hold may have changed', async () => {
  const { run, repo, home, db, project } = await records();
  await run([{ files: { 'a.js': 'bad\n' } }, { files: { 'a.js': 'good\n' }, accepted: true }]);
  repo.save({ 'burnish.json': '{ "datasets": { "formats": ["dpo"] } }' });
  const night = async () => (await exportDatasets({ project: await project(), now: new Date() })).counts;
  const setOutcome = (outcome) => db.$client.prepare('update runs set outcome = ?').run(JSON.stringify(outcome));
  const folder = path.join(home, 'exports', `${path.basename(repo.root)}-1`);

  expect(await night()).toEqual({ files: 2, rows: 1 });
  expect(readdirSync(folder).filter((name) => name.endsWith('.jsonl'))).toEqual(['dpo-test.jsonl', 'dpo-train.jsonl']);
  setOutcome({ roundSeen: 1, keepRate: null });
  expect(await night()).toEqual({ files: 0, rows: 0 });

  rmSync(path.join(folder, 'dpo-train.jsonl'));
  expect(await night()).toEqual({ files: 2, rows: 1 });
  repo.save({ '.burnishignore': 'other.js\n' });
  expect(await night()).toEqual({ files: 2, rows: 1 });
  setOutcome({ reverted: true });
  expect(await night()).toEqual({ files: 2, rows: 0 });
});
