import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { TOKEN } from '../support/burnish.ts';
import { scratch } from '../support/repository.ts';
import { creating, moduleOf, setUpHistory } from './history.ts';
import { python } from './python.ts';

const EXPORTS = {
  'dpo-patch': ['--format', 'dpo', '--view', 'patch'],
  'dpo-step': ['--format', 'dpo', '--view', 'step'],
  kto: ['--format', 'kto'],
  sft: ['--format', 'sft'],
  grpo: ['--format', 'grpo'],
};
const REPLIES = {
  solving: creating('src/value.js', moduleOf('right')),
  harmless: creating('src/note.js', '// A note\n'),
  prose: 'I would rather not.',
};

test('each TRL export of real runs loads with datasets and trains, GRPO through the score route', async () => {
  const { api, cli } = await setUpHistory({ requests: 2 });
  const folder = scratch();
  const fileOf = (name) => path.join(folder, `${name}.jsonl`);
  for (const [name, args] of Object.entries(EXPORTS))
    expect(await cli('export', ...args, '--out', fileOf(name))).toMatchObject({ code: 0 });
  writeFileSync(path.join(folder, 'replies.json'), JSON.stringify(REPLIES));

  await python(['test/train/steps.py', inject('model'), folder], { BURNISH_SERVER: api.url, BURNISH_TOKEN: TOKEN });
  const { grpo, ...offline } = JSON.parse(readFileSync(path.join(folder, 'steps.json'), 'utf8'));

  for (const [name, step] of Object.entries({ ...offline, grpo })) {
    expect(step.rows, name).toBe(readFileSync(fileOf(name), 'utf8').trim().split('\n').length);
    expect(Number.isFinite(step.loss), name).toBe(true);
    expect(step.weightChange, name).toBeGreaterThan(0);
  }
  for (const [name, { loss, trainedText }] of Object.entries(offline)) {
    expect(loss, name).toBeGreaterThan(0);
    for (const text of trainedText) expect(text, name).toContain('export const value');
    // The request and the tools' results are outside the loss.
    expect(trainedText.join(), name).not.toMatch(/<user>|<tool>/);
  }
  for (const name of ['dpo-step', 'sft']) {
    const calls = [...offline[name].trainedText.join().matchAll(/<call>(.*?)<\/call>/g)];
    expect(calls.map(([, call]) => JSON.parse(call))).toContainEqual({
      name: 'write_file',
      arguments: { path: 'src/value.js', content: moduleOf('right 1') },
    });
  }

  // A repair's row shows the rejected attempt, and does not teach it.
  expect(readFileSync(fileOf('sft'), 'utf8')).toContain('\\"wrong\\"');
  expect(offline.sft.trainedText.join()).toContain('right at last');
  expect(offline.sft.trainedText.join()).not.toContain('wrong');

  expect(grpo.rewards.solving).toBeGreaterThan(0);
  expect(Math.max(grpo.rewards.harmless, grpo.rewards.prose)).toBeLessThan(0);
  expect(grpo.chanceOfSolving.after).toBeGreaterThan(grpo.chanceOfSolving.before);
});
