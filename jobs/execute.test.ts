import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { StorageFault, storageFaultIn } from '../config/storage-faults.ts';
import { sendMessage, submitRequest } from '../features/requests/requests.ts';
import { runRollout } from '../graph/rollout.ts';
import { openStore } from '../store/store.ts';
import { setUp, totals } from '../test/support/burnish.ts';
import { call, learn } from '../test/support/model.ts';
import { attempts, CHECKS } from '../test/support/sample.ts';
import { executeRun } from './execute.ts';
import { openProject } from './project.ts';
import { rolloutRecord } from './record.ts';
import { MOST_CRASHES, RESUMED, takeOver } from './recovery/take-over.ts';
import { specOf } from './spec.ts';

async function submitted(script, settings, { env, ...request } = {}) {
  const world = await setUp({ script, env, settings: { sandbox: 'none', ...settings } });
  const store = await openStore(world.home);
  onTestFinished(store.close);
  const host = { store, env: { PATH: process.env.PATH, ...world.place.env } };
  const project = await openProject(host, world.repo.root);
  const { id } = await submitRequest(project, { prompt: 'Add profileUrl', ...request }, {});
  return { ...world, store, host, project, id };
}

/** Takes a run to its next stop, going on after each fault. */
async function outlast(host, id) {
  const { queue, runs } = host.store;
  const run = await queue.claim({ runId: id });
  while (await runs.isUnderWay(id)) {
    await executeRun(host, run).catch((error) => expect(error).toBeInstanceOf(StorageFault));
  }
  return runs.get(id);
}

/** A store whose writes between steps each fail once before they are made, and once after. */
function faltering(store, runId, afterFault) {
  const seen = new Set();
  const failOnce = async (point) => {
    const { round } = await store.runs.row(runId);
    const key = `${point} ${round} ${(await store.attempts.of(runId)).length}`;
    if (seen.has(key)) return;
    seen.add(key);
    await afterFault(point);
    throw new StorageFault(point);
  };
  const around =
    (name, write, keyOf) =>
    async (...args) => {
      await failOnce(`before ${name} ${keyOf?.(...args)}`);
      const result = await write(...args);
      if (name !== 'release') await failOnce(`after ${name} ${keyOf?.(...args)}`);
      return result;
    };
  const { attempts: table, lessons, signals, runs, queue } = store;
  return {
    ...store,
    attempts: { ...table, saveVerdict: around('verdict', table.saveVerdict, (_, { number }) => number) },
    lessons: { ...lessons, edit: around('lessons', lessons.edit) },
    signals: { ...signals, settle: around('signal', signals.settle) },
    runs: { ...runs, update: (id, row) => (row.branch ? around('branch', runs.update) : runs.update)(id, row) },
    queue: { ...queue, release: around('release', queue.release, (_, { status }) => status) },
    cache: {
      ...store.cache,
      async checkpointer() {
        const saver = await store.cache.checkpointer();
        // A node's result and the checkpoint after it are two writes: first neither is made, then only the result.
        const putWrites = async (config, writes, task) => {
          await failOnce(`before result ${writes.map(([channel]) => channel)}`);
          return saver.putWrites(config, writes, task);
        };
        const channelsOf = (_, checkpoint) => Object.keys(checkpoint.channel_values);
        const put = async (...args) => {
          await failOnce(`with result ${channelsOf(...args)}`);
          return around('checkpoint', saver.put, channelsOf)(...args);
        };
        return new Proxy(saver, { get: (target, name) => ({ put, putWrites })[name] ?? target[name] });
      },
    },
  };
}

test('a run cut off before and after every checkpoint, verdict, lesson, delivery and release ends as if it never was', async () => {
  const { store, host, project, id, repo, model } = await submitted({
    coder: [call('ask_user', { question: 'Where?' }), attempts.duplicate, attempts.clean],
    memory: [learn({ text: 'Code goes in src.' }), learn({ text: 'Use slugify.' })],
  });
  const faults = [];
  const unsteady = faltering(store, id, async (point) => {
    faults.push(point);
    if (!point.startsWith('after lessons')) return;
    // Another run retires the lesson meanwhile.
    const retire = (await store.lessons.active(project.repository.id)).map((lesson) => lesson.id);
    await store.lessons.edit(await store.runs.row(id), { add: [], retire });
  });
  const finishRound = () => outlast({ ...host, store: unsteady }, id);

  expect((await finishRound()).status).toBe('needs_human');
  await sendMessage(project, id, { text: 'In src.' });
  const run = await finishRound();

  expect(faults.length).toBeGreaterThan(50);
  expect([run.status, totals(run)]).toEqual(['succeeded', [0.7, 1.7]]);
  expect(repo.git('rev-parse', run.branch)).toBe(run.attempts[1].commit);
  expect(repo.git('notes', '--ref=burnish', 'list').split('\n')).toHaveLength(2);
  expect((await store.lessons.list({ repositoryIds: [project.repository.id], limit: 9 })).items).toMatchObject([
    { source: 'run' },
    { source: 'correction' },
  ]);
  expect(Object.values(model.requests).flat()).toHaveLength(7);
});

test('rivals share no leftover and no approval, and being cut off at each hand-over repeats nothing', async () => {
  const litter = call('run', {
    command: 'ls out "$BURNISH_SCRATCH"; mkdir out; touch out/LEFT "$BURNISH_SCRATCH/LEFT"',
  });
  const { store, host, project, id, repo, model } = await submitted(
    { coder: [litter, attempts.clean, litter, attempts.clean] },
    { sandbox: 'ask' },
    { candidates: 2 },
  );
  repo.commit({ '.gitignore': 'out/\n' });
  const faults = new Set();
  const failOnce = (point) => {
    if (faults.size < faults.add(point).size) throw new StorageFault(point);
  };
  const around =
    (name, write) =>
    async (...args) => {
      failOnce(`before ${name}`);
      await write(...args);
      failOnce(`after ${name}`);
    };
  const { rivals, conversations } = store;
  const unsteady = {
    ...store,
    conversations: { ...conversations, copy: around('copy', conversations.copy) },
    rivals: { ...rivals, end: around('end', rivals.end), choose: around('choice', rivals.choose) },
  };
  const finishRound = () => outlast({ ...host, store: unsteady }, id);

  for (let approvals = 0; approvals < 2; approvals++) {
    expect((await finishRound()).reason).toContain('the Coder wants to run');
    await sendMessage(project, id, { text: 'approve' });
  }
  const run = await finishRound();

  expect(faults.size).toBe(6);
  expect([run.status, run.commit, totals(run)]).toEqual(['succeeded', run.attempts[0].commit, [1.7, 1.7]]);
  const { messages } = await conversations.open(id, 'coder/2', []);
  expect(messages.find(({ role }) => role === 'tool').content).toMatch(/^(?!.*LEFT).*No such file/s);
  expect(await store.events.ofTypes(id, ['candidate', 'chosen'])).toHaveLength(3);
  expect(['coder', 'reviewer', 'memory'].map((role) => model.requests[role].length)).toEqual([4, 2, 1]);
});

test('a run that keeps killing its owner is stopped, and a message tries it again', async () => {
  const { store, host, project, id } = await submitted({ coder: [attempts.clean] });
  const run = await store.queue.claim({ runId: id });
  for (let crash = 1; crash < MOST_CRASHES; crash++) await store.events.add(id, RESUMED);
  await takeOver(host, run);
  expect(await store.runs.get(id)).toMatchObject({ status: 'failed', reason: expect.stringMatching(/died 10 times/) });

  await sendMessage(project, id, { text: 'There is more memory now.' });
  await takeOver(host, await store.queue.claim({ runId: id }));
  expect(totals(await store.runs.get(id))).toEqual([1.7]);
});

test('a storage fault in a tool call reaches no model, and the call is made again', async () => {
  const read = call('read_range', { path: 'src/slug.js' });
  const { store, host, id, model } = await submitted(
    {
      planner: [read, { say: '1. Use slugify.' }],
      subagent: [read, { say: 'In src.' }],
      coder: [call('subagent', { task: 'Where is slugify?' }), call('ask_user', { question: 'Where?' })],
    },
    { models: { planner: 'openai:scripted' } },
  );
  const failing = new Set(['planner', 'subagent', 'question']);
  const failOnce = (point) => {
    if (failing.delete(point)) throw Object.assign(new Error('database or disk is full'), { code: 'SQLITE_FULL' });
  };
  const spans = {
    ...store.spans,
    async add(span) {
      if (span.kind === 'tool') failOnce(span.agent);
      return store.spans.add(span);
    },
  };
  const queue = {
    ...store.queue,
    async release(runId, stop) {
      failOnce(stop.cause);
      await store.queue.release(runId, stop);
    },
  };

  const run = await store.queue.claim({ runId: id });
  const execute = () => executeRun({ ...host, store: { ...store, spans, queue } }, run);
  for (const left of [['subagent', 'question'], ['question'], []]) {
    expect(await execute().catch(storageFaultIn)).toBeInstanceOf(StorageFault);
    expect([...failing]).toEqual(left);
  }
  await execute();

  expect(await store.runs.get(id)).toMatchObject({ status: 'needs_human', reason: expect.stringContaining('Where?') });
  expect(await store.events.ofTypes(id, ['question'])).toHaveLength(1);
  expect(model.requests.coder.at(-1).text).toMatch(/1\. Use slugify\..*In src\.$/s);
  expect(JSON.stringify(model.requests)).not.toContain('disk is full');
});

test('a rollout gets by with a spec and a record that pass only JSON', async () => {
  const { store, project, id, repo } = await submitted({
    coder: [attempts.duplicate, attempts.clean],
    memory: [learn({ text: 'Use slugify.' })],
  });
  await store.queue.claim({ runId: id });
  const sent = (value) => JSON.parse(JSON.stringify({ value })).value;
  const spec = sent(await specOf(project, id));
  const calls = Object.entries(rolloutRecord(project, spec)).map(([name, method]) => [
    name,
    async (...args) => sent(await method(...args.map(sent))),
  ]);
  const { store: _, ...workspace } = project;

  const stop = await runRollout(spec, {
    record: Object.fromEntries(calls),
    workspace,
    signal: new AbortController().signal,
  });

  const run = await store.runs.get(id);
  expect([stop.cause, totals(run)]).toEqual(['accepted', [0.7, 1.7]]);
  expect(repo.git('rev-parse', run.branch)).toBe(run.attempts[1].commit);
  expect(await store.lessons.active(project.repository.id)).toMatchObject([{ text: 'Use slugify.' }]);
});

test('a queued run keeps the settings that it was queued with, whatever becomes of burnish.json', async () => {
  const { host, id, repo } = await submitted({ coder: [attempts.clean] });
  repo.save({ 'burnish.json': '{ "checks": ' });
  expect(totals(await outlast(host, id))).toEqual([1.7]);
});

test('settings that hold a secret are not stored, and their run waits for a broken burnish.json to be mended', async () => {
  const checks = { ...CHECKS, env: { API_TOKEN: 'b7d1e0c94a5f42e8a3' } };
  const { store, host, id, repo } = await submitted({ coder: [attempts.clean] }, { checks });
  expect(await store.runs.settings(id)).toBeNull();
  const mended = readFileSync(path.join(repo.root, 'burnish.json'), 'utf8');
  repo.save({ 'burnish.json': '{ "checks": ' });

  const ended = outlast(host, id);
  await expect
    .poll(() => store.events.ofTypes(id, ['warning']), { timeout: 20_000 })
    .toMatchObject([{ text: expect.stringMatching(/burnish\.json.*goes on by itself/s) }]);
  repo.save({ 'burnish.json': mended });
  expect(totals(await ended)).toEqual([1.7]);
});
