import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { setUp } from '../support/burnish.ts';
import { setUpHistory } from './history.ts';
import { MODEST } from './python.ts';

const night = async (cli) => (await cli('nightly', '--only', 'train', '--json')).json.jobs[0];

test('burnish train fits an adapter to real runs, and so does a night, once for the same data', async () => {
  const training = { nightly: true, method: 'sft', model: inject('model'), learningRate: 0.01, minRows: 1 };
  const { cli } = await setUpHistory({
    requests: 3,
    settings: { training },
    env: { ...MODEST, BURNISH_PYTHON: inject('python') },
  });

  const { code, json, stderr } = await cli('train', '--method', 'dpo', '--epochs', '2', '--json');
  expect(code, stderr).toBe(0);
  expect(stderr).toContain('Step 2 of 2');
  expect(Math.min(json.rows.train, json.rows.heldOut, json.trainedTokens)).toBeGreaterThan(0);
  const { chosenLoss, rewardAccuracy } = json.figures;
  expect(chosenLoss.after.value).not.toBe(chosenLoss.before.value);
  expect(rewardAccuracy).toMatchObject({ before: null, after: { interval: [expect.any(Number), expect.any(Number)] } });
  expect(json.serving.command).toContain(json.adapter);
  expect(existsSync(path.join(json.adapter, 'adapter_model.safetensors'))).toBe(true);
  expect(JSON.parse(readFileSync(path.join(json.adapter, 'report.json'), 'utf8'))).toEqual(json);

  expect(await night(cli)).toMatchObject({ status: 'succeeded', summary: expect.stringContaining('loss on replies') });
  expect(await night(cli)).toMatchObject({ status: 'skipped', summary: expect.stringContaining('unchanged') });
  expect(readdirSync(path.dirname(json.adapter))).toEqual([
    path.basename(json.adapter),
    expect.stringMatching(/^sft-/),
  ]);
});

test('what cannot train is refused, or skipped at night, before anything is installed', async () => {
  const { cli, repo, home } = await setUp();
  const cases = [
    [[], /Give --model/],
    [['--model', 'a/b', '--method', 'ppo'], /method: .*"dpo"/],
    [['--model', 'a/b', '--data', 'none.jsonl'], /none\.jsonl is not a file/],
    [['--model', 'a/b'], /Too few rows to train on: 0, where 10/],
  ];
  for (const [args, error] of cases)
    expect(await cli('train', ...args, '--json')).toMatchObject({
      code: 2,
      json: { error: expect.stringMatching(error) },
    });

  expect(await night(cli)).toMatchObject({ status: 'skipped', summary: 'training.nightly is off.' });
  repo.save({ 'burnish.json': JSON.stringify({ training: { nightly: true, model: 'a/b' } }) });
  expect(await night(cli)).toMatchObject({ status: 'skipped', summary: expect.stringContaining('Too few rows') });
  expect(existsSync(path.join(home, 'trainer'))).toBe(false);
});
