import { readFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { settleReward } from '../rewards/outcomes/settle.ts';
import { openStore } from '../store/store.ts';
import { setUpServer, totals } from './support/burnish.ts';
import { call, finish, together, write } from './support/model.ts';
import { records } from './support/records.ts';
import { scratch } from './support/repository.ts';
import { attempts } from './support/sample.ts';

test('a run stays a success through its follow-ups, and is listed with what people made of it', async () => {
  const correction = together(write('NOTES.md', 'notes'), finish('Add notes'));
  const coder = [attempts.breaking, attempts.repairing, correction, call('ask_user', { question: 'Which?' })];
  const { api, cli, repo } = await setUpServer({ script: { coder } });
  const { id, branch, reward } = await api.run();
  const corrected = await api.reply(id, 'That is wrong. Add notes.');
  expect([reward, totals(corrected), corrected.reward]).toEqual([0.7, [0.2, 0.7, 1.7], 0.7]);

  await api.reply(id, 'And more.');
  const { body: cancelled } = await api.post(`/v1/requests/${id}/cancel`, {});
  expect(cancelled).toMatchObject({ status: 'cancelled', result: 'succeeded', branch, reward: 0.7 });
  expect((await api.get('/v1/requests?result=succeeded')).items).toMatchObject([{ id }]);
  expect((await api.get('/v1/stats')).totals).toMatchObject({
    successRate: 1,
    statuses: { cancelled: 1 },
    results: { succeeded: 1, cancelled: 0 },
  });
  expect(await api.get('/metrics')).toMatch(/^burnish_run_results\{.*result="succeeded"\} 1$/m);
  repo.commit({ 'README.md': 'Main has moved on.\n' });
  expect((await cli('refresh', id, '--json')).json.status).toBe('refreshed');

  await api.post(`/v1/requests/${id}/verdict`, { accepted: false });
  expect((await cli('show')).stdout).toMatch(/succeeded, rejected, follow-up cancelled +\S+ \S+ +admin +-1 /);
});

test('no correction raises a reward, whether it comes before the landing or after it', async () => {
  const { run, commit, project } = await records();
  const { store } = await project();
  const delivery = (reward) => ({ files: { 'a.js': `${reward}\n` }, accepted: true, reward });
  const { id } = await run([delivery(0.7), { says: 'Correct it' }, delivery(1.7)]);
  const rewardAfter = async (values) => {
    await store.outcomes.update([{ id, values }], settleReward);
    return (await store.runs.get(id)).reward;
  };
  expect(await rewardAfter({ landed: true, keepRate: 1 })).toBe(1.7);
  expect(await rewardAfter({ keepRate: 0.1 })).toBe(0.17);

  await store.runs.update(id, { commit: commit({ 'a.js': 'corrected again\n' }) });
  expect(await rewardAfter({})).toBe(0.17);
});

test("an earlier release's unchanged batches become answered, and its corrected runs are settled anew", async () => {
  const home = scratch();
  const released = readFileSync(new URL('fixtures/released/0006/burnish.sql', import.meta.url), 'utf8');
  const db = new Sqlite(path.join(home, 'burnish.db')).unsafeMode().exec(released);
  const insert = (table, row) => {
    const columns = Object.keys(row).map((name) => `"${name}"`);
    db.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`).run(Object.values(row));
  };
  const at = { created_at: '2026-03-01T12:00:00.000Z' };
  const request = { repository_id: 1, prompt: '', base: '', limits: '{}', acceptance: '[]', fingerprint: '', ...at };
  const addRun = (id, values) => insert('runs', { id, ...request, updated_at: at.created_at, ...values });

  const plan = { status: 'stopped', recipe: '', globs: '[]', base: '', branch: '', max_failures: 3, ...at };
  insert('code_migrations', { id: 'plan', repository_id: 1, ...plan });
  const stops = {
    unchanged: { status: 'cancelled', reason: 'The Coder found that the files of this batch need no change.' },
    failed: { status: 'cancelled', reason: 'The run was cancelled.' },
  };
  for (const [number, [key, stop]] of Object.entries(stops).entries()) {
    addRun(key, { idempotency_key: key, ...stop });
    insert('events', { run_id: key, event: JSON.stringify({ type: 'status', ...stop }), at: at.created_at });
    insert('batches', { migration_id: 'plan', number, key, files: '[]', status: key, reason: 'It has no var' });
    insert('batch_tries', { migration_id: 'plan', number, key });
  }

  const outcomes = {
    landed: { landed: true, keepRate: 0.5, settledReward: 1.35 },
    rejected: { verdict: false, settledReward: -1 },
    undecided: {},
  };
  for (const [id, outcome] of Object.entries(outcomes)) {
    addRun(id, { status: 'succeeded', commit: 'c', outcome: JSON.stringify(outcome) });
    for (const [number, total] of [0.2, 0.7, 1.7].entries()) {
      const made = { round: 1, commit: 'c', parent: '', summary: '', accepted: Number(total > 0.2) };
      insert('attempts', { run_id: id, number, ...made, ...at });
      const parts = { tests_first_try: 0, no_duplication: 0, lint_clean: 0, penalty: 0 };
      insert('rewards', { run_id: id, attempt: number, total, ...parts, ...at });
    }
  }
  db.close();

  const store = await openStore(home);
  onTestFinished(store.close);
  expect(await Promise.all([...Object.keys(stops), ...Object.keys(outcomes)].map(store.runs.get))).toMatchObject([
    { status: 'answered', reason: null, answer: 'It has no var', reward: null, updatedAt: at.created_at },
    { ...stops.failed, answer: null },
    { reward: 0.85 },
    { reward: -1 },
    { reward: 0.7 },
  ]);
  expect(await store.events.ofTypes('unchanged', ['status'])).toMatchObject([{ status: 'answered', reason: null }]);
});
