import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { scoreUnchecked } from '../../rewards/score.ts';
import { TOKEN } from '../support/burnish.ts';
import { call } from '../support/model.ts';
import { scratch } from '../support/repository.ts';
import { fixes, setUpSuite } from '../support/suite.ts';
import { python } from './python.ts';

const asSent = ({ name, args }) => ({ name, arguments: args });
const CALLS = {
  read: asSent(call('read_range', { path: 'src/slug.js' }).calls[0]),
  right: asSent(fixes.right.calls[0]),
  wrong: asSent(fixes.wrong.calls[0]),
  finish: asSent(fixes.right.calls[1]),
};
const isEdit = (name) => name === 'right' || name === 'wrong';

/** The last edit before the first `finish` that has something to submit. */
function submittedIn(calls) {
  const end = calls.findIndex((name, at) => name === 'finish' && calls.slice(0, at).some(isEdit));
  return end < 0 ? 'nothing' : calls.slice(0, end).findLast(isEdit);
}

test("TRL takes a GRPO step through episodes of several turns, with the server's prompts, tools and rewards", async () => {
  const { cli, serve } = await setUpSuite();
  const api = await serve();
  const folder = scratch();
  await cli('export', '--format', 'grpo', '--view', 'episode', '--out', path.join(folder, 'grpo.jsonl'));
  writeFileSync(path.join(folder, 'calls.json'), JSON.stringify(CALLS));

  await python(['test/train/episodes.py', inject('model'), folder], { BURNISH_SERVER: api.url, BURNISH_TOKEN: TOKEN });
  const { prompt, rollouts, weightChange } = JSON.parse(readFileSync(path.join(folder, 'step.json'), 'utf8'));

  const { messages, tools } = (await api.post('/v1/episodes', { task: 'task-1' })).body;
  const [, shownTools] = prompt.match(/<tools>\n(.*?)\n<\/tools>/s);
  expect(shownTools.split('\n').map((line) => JSON.parse(line))).toEqual(tools);
  for (const { role, content } of messages) expect(prompt).toContain(`<|im_start|>${role}\n${content}`);

  const rewardsFor = (submitted) => [
    ...new Set(rollouts.filter(({ calls }) => submittedIn(calls) === submitted).map(({ reward }) => reward)),
  ];
  const unfinished = scoreUnchecked('unusable', '').reward;
  expect(rewardsFor('right')).toEqual([1]);
  expect(rewardsFor('nothing')).toEqual([unfinished]);
  expect(rewardsFor('wrong')).toEqual([expect.toSatisfy((reward) => reward > unfinished && reward < 0)]);
  expect(weightChange).toBeGreaterThan(0);

  expect(rollouts.flatMap(({ results }) => results)).toContainEqual(
    expect.stringContaining('1|export function slugify'),
  );
  expect(new Set(rollouts.map(({ results }) => results.length))).toEqual(new Set([5]));

  // Each episode was deleted by the client, or is done.
  const steps = rollouts.map(({ episode }) =>
    api.post(`/v1/episodes/${episode}/step`, { calls: [{ name: 'list_files' }] }),
  );
  expect(new Set((await Promise.all(steps)).map(({ status }) => status))).toEqual(new Set([404, 409]));
});

test('the client works without TRL, or any other package', async () => {
  const { serve } = await setUpSuite({ settings: { episodes: { mostOpen: 1 } } });
  const api = await serve();
  const env = { BURNISH_SERVER: api.url, BURNISH_TOKEN: TOKEN, CALLS: JSON.stringify(CALLS) };
  expect((await python(['-S', 'test/train/client.py'], env)).stderr).toMatch(/Ran [1-9]\d* tests.*\s+OK/);
});
