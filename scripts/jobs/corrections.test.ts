import { expect, test } from 'vitest';
import { openProject } from '../../jobs/project.ts';
import { loopbackGitHub } from '../../test/support/github.ts';
import { KEY, learn, scriptedModel } from '../../test/support/model.ts';
import { addRuns, projectWith } from '../../test/support/project.ts';
import { OWN_EMAIL } from '../../workspace/git/environment.ts';
import { learnCorrections } from './corrections.ts';
import { measureOutcomes } from './outcomes.ts';

const PAY = "export function pay(order) {\n  console.log('paying', order);\n  return order.total;\n}\n";
const MENDED = PAY.replace('console.log', 'logger.info');

/** A run that has delivered src/pay.js on a branch. `heard` gives the messages of the commits that nights have shown the model. */
async function delivered({ settings, env, memory = [] } = {}) {
  const model = await scriptedModel({ memory });
  const { repo, store } = await projectWith({
    'burnish.json': JSON.stringify({ target: 'main', ...settings }),
    '.burnishignore': 'private/\n',
  });
  const variables = { BURNISH_MODEL: 'openai:gpt-4o', OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${model.url}/v1`, ...env };
  const project = await openProject({ store, env: variables }, repo.root);
  const commitAs = (author, changes, message) => {
    repo.commit(changes, message);
    repo.git('commit', '--quiet', '--amend', '--no-edit', `--author=${author}`);
    return repo.git('rev-parse', 'HEAD');
  };
  const { id } = await addRuns(project);
  const base = repo.git('rev-parse', 'HEAD');
  repo.git('switch', '--quiet', '--create', 'run');
  await store.runs.update(id, {
    base,
    commit: commitAs(`Burnish <${OWN_EMAIL}>`, { 'src/pay.js': PAY }, `Add pay\n\nBurnish-Run: ${id}`),
  });
  repo.git('switch', '--quiet', 'main');

  const shift = { project, now: new Date(), signal: new AbortController().signal, fetchTarget: async () => [] };
  const night = () => measureOutcomes(shift).then(() => learnCorrections(shift));
  const heard = () => model.requests.memory.map(({ last }) => last.match(/message\n\n```\n(.*)/)[1]);
  const merge = () => repo.git('merge', '--no-ff', '--no-edit', 'run');
  return { ...repo, id, model, store, project, commitAs, merge, shift, night, heard };
}

test.each([
  ['mends a line', true, (w) => w.commit({ 'src/pay.js': MENDED }, 'Why')],
  [
    'puts a line among its lines',
    true,
    (w) => w.commit({ 'src/pay.js': PAY.replace('  return', '  verify(order);\n  return') }, 'Why'),
  ],
  ['adds the changelog line next', true, (w) => w.commit({ 'CHANGES.md': '- Add pay.\n' }, 'Why')],
  ['names the run', true, (w) => w.commit({ 'docs/pay.md': 'Pay.\n' }, `Why\n\n${w.id} left this out.`)],
  [
    'reformats it',
    false,
    (w) => w.commit({ 'src/pay.js': PAY.replaceAll('  ', '\t').replaceAll("'", '"') }, `Format ${w.id}`),
  ],
  ['moves it', false, (w) => w.commit({ 'src/pay.js': null, 'lib/pay.js': PAY })],
  ['adds a comment above it next', true, (w) => w.commit({ 'src/pay.js': `/** Pays. */\n${PAY}` }, 'Why')],
  [
    'adds the changelog line after other work',
    true,
    (w) => w.commit({ 'README.md': 'Other\n' }) && w.commit({ 'CHANGES.md': '- Add pay.\n' }, 'Why'),
  ],
  [
    'adds a function below it later',
    false,
    (w) => {
      for (const text of ['a', 'b', 'c']) w.commit({ 'README.md': text });
      w.commit({ 'src/pay.js': `${PAY}\nexport const fee = 2;\n` });
    },
  ],
  ['changes another file', false, (w) => w.commit({ 'README.md': 'Other\n' })],
  ["is a bot's", false, (w) => w.commitAs('pre-commit-ci[bot] <ci@example.invalid>', { 'src/pay.js': MENDED })],
  ["is Burnish's", false, (w) => w.commitAs(`Burnish <${OWN_EMAIL}>`, { 'src/pay.js': MENDED })],
])('a commit after the merge that %s is heard: %s', async (_, isHeard, change) => {
  const w = await delivered();
  w.merge();
  change(w);
  await w.night();
  await w.night();
  expect(w.heard()).toEqual(isHeard ? ['Why'] : []);
});

test("a person's commit on the run's branch teaches once it is merged, without hidden files", async () => {
  const w = await delivered();
  w.git('switch', '--quiet', 'run');
  w.commit({ 'src/pay.js': MENDED, 'private/plan.md': 'UNSEEN\n' }, 'Why');
  w.git('switch', '--quiet', 'main');
  await w.night();
  expect(w.heard()).toEqual([]);
  w.merge();
  await w.night();
  expect([w.heard(), w.model.requests.memory[0].text.includes('UNSEEN')]).toEqual([['Why'], false]);
});

test.each([
  ['is rebased first', { 'src/pay.js': MENDED }],
  ['only adds the changelog line', { 'CHANGES.md': '- Add pay.\n' }],
])("a person's commit on a branch that %s teaches once", async (_, changes) => {
  const w = await delivered();
  w.commit({ 'README.md': 'Other\n' });
  w.git('switch', '--quiet', 'run');
  w.commit(changes, 'Why');
  w.git('rebase', '--quiet', 'main');
  w.git('switch', '--quiet', 'main');
  w.merge();
  await w.night();
  expect(w.heard()).toEqual(['Why']);
});

test("a person's commit that a follow-up has built on teaches", async () => {
  const w = await delivered();
  w.git('switch', '--quiet', 'run');
  w.commit({ 'src/pay.js': MENDED }, 'Why');
  const commit = w.commitAs(`Burnish <${OWN_EMAIL}>`, { 'NOTES.md': 'Notes\n' }, `Add notes\n\nBurnish-Run: ${w.id}`);
  await w.store.runs.update(w.id, { commit });
  w.git('switch', '--quiet', 'main');
  w.git('merge', '--quiet', 'run');
  await w.night();
  expect(w.heard()).toEqual(['Why']);
});

test('an edit that the outcomes have not reached yet waits for them', async () => {
  const w = await delivered();
  w.merge();
  await w.night();
  w.commit({ 'src/pay.js': MENDED, 'README.md': 'Other\n' }, 'Why');
  await learnCorrections(w.shift);
  await w.night();
  expect(w.heard()).toEqual(['Why']);
});

test.each([
  [
    'squash',
    (w) => w.git('merge', '--squash', 'run'),
    (w) => w.commit({ 'src/pay.js': MENDED }, 'Add pay\n\n* Why'),
    '* Why',
  ],
  [
    'amended commit',
    (w) => w.git('cherry-pick', 'run'),
    (w) => {
      w.save({ 'src/pay.js': MENDED });
      w.git('commit', '--quiet', '--all', '--amend', '--no-edit');
    },
    undefined,
  ],
])('an edit that is folded into the %s teaches, apart from what the target gained', async (_, take, edit, words) => {
  const guard = { language: 'js', rule: { pattern: 'console.log($$$)' } };
  const w = await delivered({ memory: [learn({ text: 'Use the logger.', guard })] });
  w.commit({ 'src/other.js': 'export const MEANWHILE = 1;\n' });
  take(w);
  edit(w);
  await w.night();
  await w.night();

  expect(w.model.requests.memory).toHaveLength(1);
  const [{ last }] = w.model.requests.memory;
  expect(last.split("The person's edit")[1]).toContain("-  console.log('paying', order);\n+  logger.info(");
  expect(last).not.toContain('MEANWHILE');
  const citations = [{ signal: 'edit', commit: w.git('rev-parse', 'HEAD'), words: words ?? '' }];
  expect(await w.store.lessons.active(w.project.repository.id)).toMatchObject([
    { citations, guard: { enforced: true } },
  ]);
});

test('the revert of a squash teaches, and cites the code that was reverted', async () => {
  const w = await delivered({ memory: [learn({ text: 'Log no orders.' })] });
  w.git('merge', '--squash', 'run');
  w.commit({}, `Add pay (${w.id})`);
  const commit = w.commit({ 'src/pay.js': null }, 'Revert: it logs card numbers');
  await w.night();
  expect(w.heard()).toEqual(['Revert: it logs card numbers']);
  const citations = [{ signal: 'revert', commit, code: [{ file: 'src/pay.js', faulty: true }] }];
  expect(await w.store.lessons.active(w.project.repository.id)).toMatchObject([{ source: 'correction', citations }]);
});

test("on GitHub, a merged commit's message teaches only if its author has write access", async () => {
  const github = await loopbackGitHub();
  const settings = { delivery: { to: 'github' }, github: { repository: 'acme/shop' } };
  const w = await delivered({ settings, env: github.env });
  w.merge();
  for (const login of ['tria', 'will', null]) {
    const changes = {
      'src/pay.js': PAY.replace('  return', `  check_${login}();\n  return`).replace('total', `of_${login}`),
    };
    github.authors[w.commitAs('Someone <someone@example.invalid>', changes, `By ${login}`)] = login;
  }
  w.commit({ 'src/pay.js': MENDED.replace('(order)', '(order, now)') }, 'Pushed');
  await w.night();
  expect(w.heard()).toEqual(['By will', 'Pushed']);
});

/** Three edits, of a line each. */
async function edited(options) {
  const w = await delivered(options);
  w.merge();
  w.commit({ 'src/pay.js': MENDED }, 'First');
  w.commit({ 'src/pay.js': MENDED.replace('total', 'sum') }, 'Second');
  w.commit({ 'src/pay.js': MENDED.replace('total', 'sum').replace('pay(', 'charge(') }, 'Third');
  return w;
}

test('a night keeps to its budget, and two nights at once ask about nothing twice', async () => {
  const w = await edited({ settings: { lessons: { signalsPerNight: 2 } } });
  expect((await w.night()).summary).toBe('0 lessons from 2 signals. 1 signal is left for the next night.');
  await Promise.all([w.night(), w.night()]);
  expect(w.heard()).toEqual(['Second', 'Third', 'First']);
});

test('the daily cap ends the teaching, and with no model it is skipped', async () => {
  const capped = await edited({ settings: { limits: { dailyCostUsd: 0.000001 } } });
  expect(await capped.night()).toMatchObject({
    counts: { read: 1, waiting: 2 },
    warnings: [expect.stringContaining('daily cap')],
  });
  expect(await (await edited({ env: { BURNISH_MODEL: '' } })).night()).toMatchObject({ skipped: true });
});

test('a model that will not answer is asked anew on three nights, and then no more', async () => {
  const w = await delivered({ memory: () => ({ text: 'Hm.' }) });
  w.merge();
  w.commit({ 'src/pay.js': MENDED }, 'Why');
  const nights = [await w.night(), await w.night(), await w.night(), await w.night()];
  expect(nights.map(({ counts, warnings }) => [counts.waiting, warnings.length])).toEqual([
    [1, 1],
    [1, 1],
    [0, 1],
    [0, 0],
  ]);
  expect(nights[2].warnings[0]).toContain('burnish lessons add');
});
