import { expect, test } from 'vitest';
import * as schema from '../../store/schema.ts';
import { OPENING, records, step } from '../../test/support/records.ts';

const bad = { files: { 'a.js': 'bad\n' } };
const good = { files: { 'a.js': 'good\n' }, accepted: true };
const other = { files: { 'a.js': 'other, and much longer\n' }, accepted: true, candidate: 2 };
const added = ([{ content }]) => content.match(/^\+(?!\+).*/gm).join();
const sides = ({ lines }) => lines.map((row) => [row.source, added(row.chosen), added(row.rejected)].join(' '));

test('acceptance outranks verdict and landing, which outrank reward, and length decides nothing', async () => {
  const { run, exported } = await records();
  await run([
    { ...bad, reward: 1.7 },
    { ...good, reward: 0.7 },
  ]);
  await run([good, { ...other, reward: 2 }]);
  await run([good, { ...other, reward: 2 }], { outcome: { landed: true, keepRate: 1 } });
  await run([good, { ...other, reward: 0 }], { outcome: { landed: true, verdict: false } });
  await run([good, other]);
  await run([bad, { ...other, accepted: false, reward: 2 }]);
  await run([
    { ...good, reward: 2 },
    { ...good, candidate: 2 },
  ]);

  const pairs = await exported('dpo');
  expect(sides(pairs)).toEqual([
    'repair +good +bad',
    'rivals +other, and much longer +good',
    'rivals +good +other, and much longer',
    'rivals +other, and much longer +good',
  ]);
  expect(pairs.drops).toEqual({ tie: 1, 'none-accepted': 1, identical: 1 });
});

test('work that was reverted or rejected is never chosen or good, even where a rival wrote the same', async () => {
  const { run, exported } = await records();
  await run([bad, good], { outcome: { landed: true, reverted: true } });
  await run([bad, good], { outcome: { verdict: false } });
  await run([good, { ...bad, candidate: 2 }, { ...good, candidate: 2 }], { outcome: { reverted: true } });

  expect((await exported('dpo')).lines).toEqual([]);
  expect((await exported('kto')).lines.map(({ label }) => label)).toEqual(Array(6).fill(false));
  for (const view of ['patch', 'step']) expect((await exported('sft', { view })).lines).toEqual([]);
});

test('files that were refused and then allowed have one label, in every format', async () => {
  const { run, exported } = await records();
  const refused = { ...good, accepted: false, reward: -0.5 };
  await run([refused, { says: 'You may remove that test' }, good]);
  await run([refused, { says: 'Go on' }, refused, { ...other, candidate: 1 }, { ...good, candidate: 2, reward: 0 }]);

  const { lines, drops } = await exported('kto');
  expect(lines.map(({ completion, label }) => `${added(completion)} ${label}`)).toEqual([
    '+good true',
    '+other, and much longer true',
    '+good true',
  ]);
  expect(drops).toEqual({ overruled: 3 });
  expect(sides(await exported('dpo'))).toEqual(['rivals +other, and much longer +good']);
  const { lines: rewards } = await exported('rewards');
  expect(rewards.map(({ overruled }) => overruled)).toEqual(rewards.map(({ accepted }) => !accepted));
});

test('a request that is made again gives one patch one label, and people have the last word', async () => {
  const { run, exported, project, repositoryId } = await records();
  const { datasets } = (await project()).store;
  const stateOfFirst = () => datasets.states({ repositoryId, after: 0, limit: 1 });
  const again = (steps, outcome = {}) => run(steps, { prompt: 'The same', outcome });
  const labels = async () => (await exported('kto')).lines.map(({ task, label }) => `${task} ${label}`);
  await again([{ ...good, accepted: false }]);
  await again([good]);
  expect(await labels()).toEqual(['run2 true']);

  const counted = await stateOfFirst();
  await again([good], { verdict: false });
  expect(await labels()).toEqual(['run1 false', 'run3 false']);
  expect((await exported('sft')).lines).toEqual([]);
  expect(await stateOfFirst()).not.toEqual(counted);

  await again([good], { landed: true });
  expect(await labels()).toEqual(['run2 true', 'run4 true']);
});

test('no pair prefers a bad patch to a good one, or has two patches both ways round', async () => {
  const { run, exported } = await records();
  await run([good, other], { outcome: { landed: true, keepRate: 0.2 } });
  await run([{ ...good, reward: 2 }, other, { ...good, candidate: 3, reward: 0 }]);

  expect(sides(await exported('dpo'))).toEqual([
    'rivals +other, and much longer +good',
    'rivals +good +other, and much longer',
  ]);
});

test('the least reward goes by what people made of delivered work, and a correction does not reach it', async () => {
  const { run, exported } = await records();
  await run([good], { outcome: { verdict: false, settledReward: -1 } });
  await run([{ ...good, reward: 0.7 }, { says: 'Correct it' }, { ...other, candidate: 1, reward: 1.7 }]);
  await run([{ ...good, reward: 0.7 }], { outcome: { landed: true, settledReward: 1.7 } });

  expect((await exported('rewards', { minReward: 1 })).lines).toMatchObject([{ task: 'run3' }]);
});

test('what people kept is chosen over what was delivered', async () => {
  const { run, commit, exported } = await records();
  const keptCommit = commit({ 'a.js': 'kept\n' });
  await run([good], { outcome: { landed: true, keepRate: 0.2, keptCommit } });
  await run([good], { outcome: { landed: true, reverted: true, keptCommit } });

  expect(sides(await exported('dpo'))).toEqual(['kept +kept +good']);
  expect((await exported('kto')).lines[0].label).toBe(false);
});

test('a follow-up is a task of its own, and no prompt holds a later message', async () => {
  const { run, exported } = await records();
  const followUp = [{ files: { 'a.js': 'worse\n' } }, { files: { 'a.js': 'better\n' }, accepted: true }];
  await run([bad, { says: 'yes', grants: true }, good, { says: 'Now improve it' }, ...followUp]);
  await run([bad, { says: 'Do something else' }, good]);

  const pairs = await exported('dpo');
  expect(sides(pairs)).toEqual(['repair +good +bad', 'repair +better +worse']);
  const [first, second] = pairs.lines.map(({ prompt }) => prompt[1].content);
  expect(first).toBe('## Files\n\na.js\n```\none\n```\n\n## Request\n\nRequest 1');
  expect(second).toMatch(/```\ngood\n```.*Request 1.*Already done: Summary.*Now improve it$/s);
  expect(pairs.drops).toEqual({ 'message-between': 1 });
});

test('patches apply whatever the files are called, and a change that text cannot hold is dropped', async () => {
  const files = { 'a b/ü "c".js': 'one\r\n', 'gone.js': 'no line end', 'a.js': 'one\n' };
  const { run, repo, base, exported } = await records(files);
  const lookalikes = `diff --git a/x b/x\n${base}\n`;
  const changes = { 'a b/ü "c".js': 'two\r\n', 'gone.js': null, 'new.txt': lookalikes, empty: '' };
  const { commit } = await run([bad, { files: changes, accepted: true }]);
  await run([bad, { files: { 'logo.png': Buffer.from([0, 1, 2]) }, accepted: true }]);
  await run([bad, { commit: 'f'.repeat(40), accepted: true }]);

  const { lines, drops } = await exported('dpo');
  repo.git('checkout', '--quiet', base);
  repo.save({ '.git/chosen.patch': lines[0].chosen[0].content });
  repo.git('apply', '--index', '.git/chosen.patch');
  expect(repo.git('write-tree')).toBe(repo.git('rev-parse', `${commit}^{tree}`));
  expect(lines[0].prompt[1].content).toContain('a b/ü "c".js\n```\none');
  expect(drops).toEqual({ 'not-text': 1, 'commit-gone': 1 });
});

test('the step view gives the first replies in which rivals differ, after what they shared', async () => {
  const { run, exported } = await records();
  const rivals = (first, second) => [
    { ...good, reward: 2, messages: [...first, ...step('grep', { query: 'right' })] },
    { ...other, messages: [...second, ...step('grep', { query: 'wrong' })] },
  ];
  const look = (result) => step('grep', { query: 'same' }, result);
  const feedback = { role: 'user', content: 'The tests fail', feedback: true };
  await run(rivals(look('found'), look('found')));
  await run(rivals(look('found'), look('something else')));
  await run(rivals([...look('found'), feedback], [...look('found'), feedback]));

  const { lines, drops } = await exported('dpo', { view: 'step' });
  const grep = (query) => ({ role: 'assistant', tool_calls: [{ function: { name: 'grep', arguments: { query } } }] });
  expect(lines).toMatchObject([
    {
      prompt: [...OPENING, grep('same'), { role: 'tool', name: 'grep', content: 'found' }],
      chosen: [grep('right')],
      rejected: [grep('wrong')],
      tools: [{ type: 'function', function: { name: 'grep' } }],
      reconstructed: false,
    },
  ]);
  expect(drops).toEqual({ 'no-shared-prefix': 2 });
});

test("the Reviewer's and the Memory agent's calls are labelled by how their advice turned out", async () => {
  const { run, converse, insert, repositoryId, exported } = await records();
  const fates = [
    [{ landed: true }, { pinned: true }],
    [
      { landed: true, reverted: true },
      { retiredBecause: 'harmful', proposedAt: '2026-03-02' },
    ],
    [{}, { retiredBecause: 'budget' }],
  ];
  for (const [outcome, standing] of fates) {
    const { id, commit } = await run([good], { outcome });
    const review = [...OPENING, ...step('submit_review', { approved: true })];
    const lessons = [...OPENING, ...step('record_lessons', { lessons: [{ text: id }] })];
    await converse(id, { agent: 'reviewer', name: `reviewer/1/1/${commit}`, messages: review });
    await converse(id, { agent: 'memory', name: 'memory/1', messages: lessons });
    insert(schema.lessons, { id, repositoryId, runId: id, text: id, ...standing });
  }

  for (const role of ['reviewer', 'memory']) {
    expect(await exported('kto', { role })).toMatchObject({
      lines: [
        { prompt: OPENING, label: true, source: role },
        { prompt: OPENING, label: false, source: role },
      ],
      drops: { 'outcome-unknown': 1 },
    });
    expect((await exported('sft', { role })).lines).toMatchObject([{ task: 'run1' }]);
  }
});

test("the Memory agent's call is filtered by the reward of the chosen rival, whichever came last", async () => {
  const { run, converse, insert, repositoryId, exported } = await records();
  const { id } = await run([good, { ...bad, candidate: 2, reward: -0.5 }]);
  const messages = [...OPENING, ...step('record_lessons', { lessons: [{ text: id }] })];
  await converse(id, { agent: 'memory', name: 'memory/1', messages });
  insert(schema.lessons, { id, repositoryId, runId: id, text: id, pinned: true });

  expect((await exported('kto', { role: 'memory', minReward: 1 })).lines).toHaveLength(1);
});

test('proven work outranks a tidier attempt, and work whose new tests prove nothing is no good example', async () => {
  const { run, exported } = await records();
  const attempt = (name, more) => ({ files: { 'a.js': `${name}\n`, 'a.test.js': name }, accepted: true, ...more });
  await run([attempt('idle', { proven: false, reward: 1.5 }), attempt('real', { proven: true, candidate: 2 })]);
  await run([{ files: { 'a.js': 'untested\n' }, accepted: true, proven: false }]);
  await run([attempt('unknown', { reward: 1.5 }), attempt('known', { proven: true, candidate: 2 })]);
  const nameOf = ([{ content }]) => /^\+(\w+)/m.exec(content)[1];

  expect((await exported('dpo')).lines.map(({ chosen }) => nameOf(chosen))).toEqual(['real', 'unknown']);
  const { lines, drops } = await exported('kto');
  expect(lines.map(({ completion }) => nameOf(completion))).toEqual(['real', 'untested', 'unknown', 'known']);
  expect(drops).toEqual({ unproven: 1 });
  expect(await exported('kto', { proven: true })).toMatchObject({ rows: 2 });
  expect((await exported('rewards')).lines.map((row) => row.has_proven && row.proven)).toEqual([
    false,
    true,
    false,
    false,
    true,
  ]);
});
