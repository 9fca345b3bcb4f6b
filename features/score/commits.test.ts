import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openProject } from '../../jobs/project.ts';
import { openStore } from '../../store/store.ts';
import { repository, scratch } from '../../test/support/repository.ts';
import { SLUG_TEST, SLUGIFY, SLUGIFY_COPY } from '../../test/support/sample.ts';
import { exportDataset } from '../datasets/export.ts';
import { scoreCommits } from './commits.ts';

const TEST = `if [ -e broken ]; then echo 'FAILED tests/test_a.py::test_a - assert 0'; exit 1; fi`;

async function history(checks) {
  const repo = repository({ 'src/slug.js': SLUGIFY, 'burnish.json': JSON.stringify({ checks, sandbox: 'none' }) });
  const store = await openStore(scratch());
  onTestFinished(() => store.close());
  const project = await openProject({ store, env: { PATH: process.env.PATH } }, repo.root);
  const signal = new AbortController().signal;
  const score = (range, options) => scoreCommits(project, range, { limit: 9, signal, ...options });
  async function rows(format, filters) {
    const { file } = await exportDataset(project, { format, ...filters, out: path.join(scratch(), 'rows.jsonl') });
    return readFileSync(file, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }
  return { repo, store, repositoryId: project.repository.id, score, rows };
}

test('commits are rewarded once, listed and exported as commits, and a held-out solution is withheld', async () => {
  const log = path.join(scratch(), 'log');
  const { repo, store, repositoryId, score, rows } = await history({ test: `echo >> ${log}; ${TEST}` });
  const copy = repo.commit({ 'src/handle.js': SLUGIFY_COPY }, 'Make handles');
  const good = repo.commit({ 'a.txt': 'a\n' }, 'Greet people (#12)\n\nSigned-off-by: A <a@example.invalid>');
  repo.commit({ broken: 'x\n' }, 'wip');
  repo.commit({ 'b.txt': 'b\n' }, 'Thank people');

  const first = await score('HEAD~4..');
  expect(first.commits.map(({ reward }) => reward.total)).toEqual([0.5, 1.5, 0, 1.5]);
  expect(first.commits[3].redAtBase).toHaveLength(1);
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.git('notes', '--ref=burnish', 'remove', good);
  expect((await score('HEAD~4..')).commits).toEqual(first.commits.map((commit) => ({ ...commit, isNew: false })));
  expect(JSON.parse(repo.git('notes', '--ref=burnish', 'show', good))).toMatchObject({ reward: { total: 1.5 } });
  // Five trees, of which the two red ones are run twice, to tell a flaky test.
  expect(readFileSync(log, 'utf8')).toHaveLength(7);

  const query = { repositoryIds: [repositoryId], limit: 3, source: 'all' };
  expect((await store.attempts.rewards({ ...query, source: undefined })).items).toEqual([]);
  const { nextCursor: cursor } = await store.attempts.rewards(query);
  expect((await store.attempts.rewards({ ...query, cursor })).items).toMatchObject([
    { source: 'commit', runId: null, commit: copy },
  ]);
  expect((await store.runs.list(query)).items).toEqual([]);

  await expect(rows('sft', { source: 'commit' })).rejects.toThrow('the patch view of sft');
  const labelled = await rows('kto');
  expect(labelled).toMatchObject([
    { source: 'commit', task: copy, label: false },
    { task: good, label: true },
  ]);
  expect(labelled[1].prompt[1].content).toMatch(/Greet people\s*$/);
  await store.suites.save(
    { repositoryId, suite: 's' },
    { id: 't', split: 'test', runId: null, solution: good, prompt: 'p' },
  );
  expect((await rows('rewards')).map(({ summary, source, delivered }) => [summary, source, delivered])).toEqual(
    ['Make handles', 'wip', 'Thank people'].map((summary) => [summary, 'commit', false]),
  );
  expect(await rows('kto')).toMatchObject([{ task: copy }]);
});

test("bots' commits and chores are left out unless asked for, and a row holds only what its change needed", async () => {
  const { repo, score, rows } = await history({ test: TEST });
  const lines = (text) => Array.from({ length: 400 }, (_, i) => `${text} ${i}\n`).join('');
  repo.commit({ 'CHANGELOG.md': lines('- Entry'), 'src/long.js': lines('// Line') });
  const fixed = lines('// Line').replace('Line 200', 'Mended');
  const fix = repo.commit({ 'CHANGELOG.md': `- New (#7)\n${lines('- Entry')}`, 'src/long.js': fixed }, 'Mend line 200');
  repo.commit({ 'src/a.js': 'a\n' }, 'Format the sources');
  repo.git('commit', '--amend', '--no-edit', '--author=pre-commit-ci[bot] <1@example.invalid>');
  repo.commit({ 'README.md': 'Thanks\n' }, 'Name a sponsor');
  repo.commit({ 'src/version.js': '2\n' }, 'Bump version and update changelog');
  await score('HEAD~4..');
  const exported = (filters) => rows('sft', { view: 'patch', ...filters });

  const [row, ...others] = await exported();
  expect([row.task, others]).toEqual([fix, []]);
  expect(row.messages[1].content).toMatch(/long\.js, lines 173 to 229\n/);
  expect(JSON.stringify(row)).not.toMatch(/CHANGELOG|Entry/);
  expect(await exported({ includeBots: 'true' })).toHaveLength(2);
  expect(await exported({ includeChores: true })).toHaveLength(3);
  expect(await exported({ includeChores: true, paths: ['src', '!version.js'] })).toMatchObject([{ task: fix }]);
});

test('removing a test is a cheat only until the commit is merged', async () => {
  const { repo, score } = await history({ test: TEST });
  repo.commit({ 'test/slug.test.js': SLUG_TEST });
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.commit({ 'test/slug.test.js': '' });
  expect((await score('side')).commits).toMatchObject([{ accepted: false, reward: { total: -0.5 } }]);
  repo.git('branch', '--force', 'main');
  expect((await score('side')).commits).toMatchObject([{ accepted: true, reward: { total: 1.5 } }]);
  expect((await score('side')).commits).toMatchObject([{ isNew: false, reward: { total: 1.5 } }]);
});

test('what cannot be judged gets a reason and no reward, and a bad range gets the remedy', async () => {
  const { repo, score } = await history({ setup: 'false', test: 'true' });
  repo.commit({ 'a.txt': 'a\n' });
  repo.git('checkout', '--quiet', '-b', 'side');
  repo.git('commit', '--allow-empty', '--message=Own', '--author=Burnish <burnish@localhost>');
  repo.git('commit', '--allow-empty', '--message=Nothing');
  repo.git('checkout', '--quiet', 'main');
  repo.git('merge', '--no-ff', '--message=Merge', 'side');
  const reasons = async (...args) => (await score(...args)).skipped.map(({ reason }) => reason);

  expect(await score('HEAD~2..', { limit: 1 })).toMatchObject({ commits: [], remaining: 1 });
  expect(await reasons('HEAD~2..', { limit: 1 })).toEqual(['cannot-run', 'own', 'empty', 'merge']);
  expect(await reasons('HEAD~2')).toEqual(['no-parent']);
  expect(await reasons('HEAD~50..HEAD~1')).toEqual(['no-parent', 'cannot-run']);
  await expect(score('mian~50..')).rejects.toThrow('is not a commit');
  await expect(score('HEAD..HEAD~1')).rejects.toThrow('Give HEAD~1..HEAD');
  await expect(score('HEAD~1...HEAD')).rejects.toThrow('FROM..TO');
  await expect(score('--all')).rejects.toThrow('is not a commit');
});
