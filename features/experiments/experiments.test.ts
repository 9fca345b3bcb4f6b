import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../jobs/project.ts';
import { giveVerdict } from '../../rewards/outcomes/verdict.ts';
import { projectWith } from '../../test/support/project.ts';
import { rollBack } from '../evals/promotions.ts';
import { submitRequest } from '../requests/requests.ts';
import { promoteWinner, reportOn, startExperiment, stopExperiment } from './experiments.ts';

const ENV = { PATH: process.env.PATH, OPENAI_API_KEY: 'a-key-for-tests', BURNISH_MODEL: 'openai:gpt-5' };
const PROFILES = { terse: { sampling: { temperature: 0 } }, plain: { prompt: '', contextTokens: 272_000 } };

async function setUp() {
  const { repo, store } = await projectWith({
    'burnish.json': JSON.stringify({ sandbox: 'none', profiles: PROFILES }),
  });
  const open = (env) => openProject({ store, env: { ...ENV, ...env } }, repo.root);
  const project = await open();
  const submit = async (env) => submitRequest(await open(env), { prompt: 'A request' }, {});

  const arms = ['control', 'challenger'];

  /** Stores a run in which the Coder was called, and that ends with the status that `statusOf` gives its arm. */
  async function addRun(experimentId, statusOf) {
    const request = { prompt: 'A request', base: 'HEAD', limits: {}, acceptance: [], fingerprint: '' };
    const { id } = await store.queue.enqueue({ ...request, repositoryId: project.repository.id });
    const arm = arms.reverse()[0];
    await store.experiments.enrol({ runId: id, experimentId, arm, drawn: true });
    const call = { kind: 'model', name: 'gpt-5', agent: 'coder', startedAt: '', durationMs: 1, detail: {} };
    await store.spans.add({ ...call, runId: id, round: 1, inputTokens: 10, costUsd: 0.5 });
    await store.queue.release(id, { status: statusOf(arm), reason: null });
    return id;
  }

  async function startAndWin(winner) {
    const started = await startExperiment(project, { challenger: 'terse' });
    for (let i = 0; i < 70; i++) await addRun(started.id, (arm) => (arm === winner ? 'succeeded' : 'failed'));
    return started;
  }
  return { repo, store, project, open, submit, addRun, startAndWin };
}

test('a start is refused for an unknown profile, for two that are alike, and beside a live experiment', async () => {
  const { project } = await setUp();
  const start = (control, challenger) => startExperiment(project, { control, challenger });
  await expect(start(undefined, 'ters')).rejects.toThrow('Did you mean "terse"?');
  await expect(start(undefined, 'gpt-5')).rejects.toThrow('Both arms would be "gpt-5"');
  await expect(start('default', 'plain')).rejects.toThrow('the same requests');
  const first = await start('plain', 'terse');
  await expect(start('gpt', 'terse')).rejects.toThrow(`${first.id} is still live`);
  await expect(promoteWinner(project, first)).rejects.toThrow('Not enough evidence after 0 runs');
  expect(await stopExperiment(project, first)).toMatchObject({ status: 'ended', winner: null });
  expect((await start('gpt', 'terse')).status).toBe('running');
});

test('the next request stops a worse control, and the winner is promoted and rolled back', async () => {
  const { repo, store, project, open, submit, startAndWin } = await setUp();
  const { id } = await startAndWin('challenger');
  expect((await submit()).experiment).toEqual({ id, arm: 'challenger', profile: 'terse', drawn: false });
  expect((await submit({ BURNISH_MODEL: 'openai:another' })).experiment).toBeNull();

  const stored = await store.experiments.live(project.repository.id);
  expect(stored).toMatchObject({ status: 'decided', reason: expect.stringContaining('beats "gpt-5" after 70 runs') });
  expect((await reportOn(project, stored)).next).toContain(`burnish experiment promote ${id}`);

  const settings = () => JSON.parse(readFileSync(path.join(repo.root, 'burnish.json'), 'utf8'));
  await promoteWinner(project, stored);
  expect(settings().profiles['gpt-5']).toEqual({
    ...{ version: 3, editFormat: 'str_replace', prompt: '' },
    ...PROFILES.terse,
  });
  expect((await submit()).experiment).toBeNull();
  await expect(promoteWinner(await open(), stored)).rejects.toThrow('already');
  await rollBack(await open(), id);
  expect(settings().profiles).toEqual(PROFILES);
});

test("an experiment that the Coder's own profile wins ends by itself", async () => {
  const { project, submit, startAndWin } = await setUp();
  const { id } = await startAndWin('control');
  expect((await submit()).experiment).toBeNull();
  const stored = await project.store.experiments.get(id, [project.repository.id]);
  expect(stored).toMatchObject({ status: 'ended', winner: 'control' });
});

test("a run's cost, outcome and open question are read from the record", async () => {
  const { store, project, addRun } = await setUp();
  const { id } = await startExperiment(project, { challenger: 'terse' });
  const rejected = await addRun(id, () => 'succeeded');
  await store.runs.update(rejected, { commit: 'a'.repeat(40) });
  await giveVerdict(store, rejected, { accepted: false });
  await addRun(id, () => 'needs_human');
  await store.events.add(await addRun(id, () => 'needs_human'), { type: 'question', text: 'Which?' });
  expect(await store.experiments.observations(id)).toMatchObject([
    { result: 'succeeded', verdict: false, landed: false, costUsd: 0.5, tokens: 10, reachedCoder: true },
    { result: 'needs_human', verdict: null, isAsking: false },
    { isAsking: true },
  ]);
});

test('a copy made for evals is in no experiment, and can start none', async () => {
  const { store, project } = await setUp();
  await startExperiment(project, { challenger: 'terse' });
  const id = await store.repositories.idOf('/a/copy', project.repository.id);
  const copy = { ...project, repository: { ...project.repository, id } };
  expect((await submitRequest(copy, { prompt: 'A task' }, {})).experiment).toBeNull();
  await expect(startExperiment(copy, { challenger: 'terse' })).rejects.toThrow('a copy made for evals');
});
