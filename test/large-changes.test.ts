import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lookAlikes, renamedFunctions, renamedTests } from '../bench/large-changes/changes.ts';
import { followTests } from '../workspace/checks/lost-tests/lost-tests.ts';
import { setUpServer } from './support/burnish.ts';
import { pairsOf, remembered } from './support/code.ts';
import { approve, finish, together, write } from './support/model.ts';
import { processesWith } from './support/processes.ts';

/** Too many for each to be compared with every other. */
const MANY = 600;
const PATIENCE = { timeout: 60_000 };

test('among many renamed tests, the one that is removed and the one that is skipped are found', async () => {
  const { before, after } = renamedTests(MANY);
  const cheating = after['text.test.js']
    .replace(/ {2}it\('permalink joins the words of title 137'.*\n.*\n.*\n/, '')
    .replace(/it(\(.*title 402')/, 'it.skip$1');
  const { lost } = await followTests([{ path: 'text.test.js', before: before['text.test.js'], after: cheating }]);
  expect(lost.map(({ test, how }) => `${test}: ${how}`)).toEqual([
    'slug, set 13 > slug joins the words of title 137: removed',
    'slug, set 40 > slug joins the words of title 402: skipped',
  ]);
});

test('among many renamed functions, the one copy is found', async () => {
  const { before, after } = renamedFunctions(MANY);
  const copy = after['steps.js'].split('\n\n')[321].replace('stage321', 'twin');
  const findings = await (await remembered(before)).review({ ...after, 'twin.js': copy });
  expect(pairsOf(findings)).toEqual(['twin=stage321']);
});

test('a server judges many look-alikes in a process that it then lets go, and no reader gets them all', async () => {
  const adding = together(write('src/totals.js', lookAlikes(MANY).after['totals.js']), finish());
  const keeping = together(write('NOTES.md', 'They will part ways.\n'), finish());
  const reviewer = [approve(), approve({ dismiss: [{ id: 'D1', reason: 'They will part ways' }] })];
  const { api, model, repo } = await setUpServer({ script: { coder: [adding, keeping], reviewer } });
  const background = () =>
    processesWith('background.js').filter((pid) => realpathSync(`/proc/${pid}/cwd`) === realpathSync(repo.root));
  const id = await api.submit();
  await expect.poll(background, PATIENCE).toHaveLength(1);
  const run = await api.settled(id);
  await expect.poll(background, PATIENCE).toEqual([]);

  expect(run.attempts.map(({ duplicates, accepted }) => [duplicates.length, accepted])).toEqual([
    [MANY - 1, false],
    [0, true],
  ]);
  for (const request of [model.requests.reviewer[0], model.requests.coder[1]]) {
    expect(request.text).toMatch(/and 594 more functions (have the structure of|repeat) total0 /);
  }
  const [first, second] = (await api.events(run.id)).filter(({ type }) => type === 'attempt');
  expect([first.attempt.duplicates.length, first.omitted, second.omitted]).toEqual([
    50,
    { duplicates: MANY - 51 },
    { dismissed: MANY - 51 },
  ]);
});
