import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { records, step } from '../../test/support/records.ts';

const NAMES = ['discount', 'shipping', 'rounding', 'voucher', 'deposit', 'refund'];
const body = (name) => `  return ${name}Rate(order) * order.total + 1;`;
const filler = Array.from({ length: 40 }, (_, i) => `  note(order, 'step ${i}');\n`).join('');
const code = (name) => `export function ${name}(order) {\n${filler}${body(name)}\n}\n`;
const SHOP = NAMES.map(code).join('\n');
const TESTS = NAMES.map((name, i) => `test('case ${i}', () => {\n  equal(${name}(order), 7);\n});\n`).join('\n');
const broken = (name) => SHOP.replace(body(name), body(name).replace('+ 1', '- 1'));

async function shop(files = {}) {
  const world = await records({ 'src/shop.js': SHOP, 'test/shop.test.js': TESTS, ...files });
  const { repo, base, repositoryId, commit } = world;
  const { store } = await world.project();
  const key = { repositoryId, suite: 'main' };
  const save = (id, task) => {
    const usual = { prompt: `Task ${id}`, tests: [], touched: ['src/shop.js'], runId: null, split: 'train' };
    const knownUntil = new Date().toISOString();
    return store.suites.save(key, { id, ...usual, failToPass: ['hidden'], knownUntil, ...task });
  };
  /** With a fault in the function `name`, and the test of `symptom` failing. */
  function synthesise(name, { symptom = name, ...more } = {}) {
    const root = repo.git('commit-tree', '-m', 'Base', `${commit({ 'src/shop.js': broken(name) })}^{tree}`);
    const solution = repo.git('commit-tree', '-m', 'Fix', '-p', root, `${base}^{tree}`);
    const failToPass = [`test/shop.test.js > case ${NAMES.indexOf(symptom)}`];
    return save(name, { source: 'synth', prompt: 'A test fails.', base: root, solution, failToPass, ...more });
  }
  const mined = (id, from, solution, more) =>
    save(id, { source: 'commit', base: from, solution, tests: [{ path: 'a.test.js', content: 'secret' }], ...more });
  return { ...world, store, key, save, synthesise, mined };
}

const idsIn = ({ lines }) => lines.map(({ task }) => task);

test('a task needs no run, its prompt is the same whatever its answer, and it is dropped if that is out of sight', async () => {
  const { base, commit, mined, exported, repo } = await shop();
  const prompt = 'Make the voucher smaller';
  await mined('near', base, commit({ 'src/shop.js': broken('voucher') }), { prompt });
  await mined('new', base, commit({ 'src/new.js': 'new\n', 'CHANGELOG.md': 'New\n' }), { prompt });
  await mined('far', base, commit({ 'src/shop.js': broken('refund') }), { prompt });

  const { lines, text, card, drops } = await exported('grpo', { maxTokens: 900 });
  expect([idsIn({ lines }), drops]).toEqual([['near', 'new'], { unanswerable: 1 }]);
  expect(lines[0]).toEqual({ ...lines[1], task: 'near', repo: path.basename(repo.root), base });
  expect(lines[0].prompt[1].content).toContain(code('voucher'));
  expect(text + readFileSync(card, 'utf8')).not.toMatch(new RegExp(`secret|${repo.root}`));
  expect(await exported('grpo', { maxTokens: 20 })).toMatchObject({ drops: { 'too-long': 3 } });

  const episodes = await exported('grpo', { view: 'episode' });
  expect(idsIn(episodes)).toEqual(['near', 'new', 'far']);
  expect(episodes.lines[0].prompt).toEqual([{ role: 'user', content: prompt }]);
  await expect(exported('sft', { suite: 'main' })).rejects.toThrow('fit only grpo');
  await expect(exported('grpo', { suite: 'nope' })).rejects.toThrow('has no tasks');
});

test("a synthesised task's prompt has its failing test and what that calls, and no held-out answer", async () => {
  const { synthesise, exported } = await shop();
  await synthesise('discount');
  await synthesise('shipping', { split: 'test' });
  await synthesise('deposit', { symptom: 'refund' });

  const tight = await exported('grpo', { maxTokens: 900 });
  expect([idsIn(tight), tight.drops]).toEqual([['discount'], { 'held-out': 1, unanswerable: 1 }]);
  expect(tight.lines[0].prompt[1].content).toMatch(
    /discountRate\(order\) \* order.total - 1.*Tests that fail.*case 0/s,
  );

  const roomy = await exported('grpo', { split: 'train' });
  expect(idsIn(roomy)).toEqual(['discount', 'deposit']);
  expect(roomy.text).not.toContain(body('shipping'));
  expect((await exported('grpo', { allowLeaks: true })).text).toContain(body('shipping'));
  expect(idsIn(await exported('grpo', { split: 'test' }))).toEqual(['shipping']);
});

test('a task that has the same answer as a held-out one is not trained on, even in episodes', async () => {
  const { synthesise, mined, commit, exported } = await shop();
  const faulty = commit({ 'src/shop.js': broken('voucher') });
  await mined('held', faulty, commit({ 'src/shop.js': SHOP }, faulty), { split: 'test' });
  await synthesise('voucher');
  await synthesise('refund');

  const episodes = await exported('grpo', { view: 'episode', split: 'train' });
  expect([idsIn(episodes), episodes.drops]).toEqual([['refund'], { leak: 1 }]);
});

test('a held-out synthesised task costs history only the lines of its answer, and the rows that write them', async () => {
  const { synthesise, run, exported } = await shop();
  await synthesise('shipping', { split: 'test' });
  const read = step('read_range', {}, SHOP.replace(/^/gm, '12|'));
  const work = (...messages) => [
    { files: { 'b.js': 'b\n' }, accepted: true, messages: [...messages, ...step('finish', {})] },
  ];
  await run(work(...read));
  await run(work(...step('write_file', { content: SHOP })));

  const { text, rows, drops } = await exported('sft');
  expect([rows, drops]).toEqual([1, { leak: 1 }]);
  expect([text.includes(body('discount')), text.includes(body('shipping'))]).toEqual([true, false]);
});

test('an answer is kept out though it starts like the margin of a listing, or its file is not UTF-8', async () => {
  const sum = (sign) => `total = (\n    price_of(order)\n    ${sign} shipping_costs_of(order, rates)\n)\n`;
  const city = (call) => Buffer.from(`# Köln\ncity = ${call}\n`, 'latin1');
  const { mined, commit, base, run, exported } = await shop({ 'sum.py': sum('-'), 'city.py': city('None') });
  const solution = commit({ 'sum.py': sum('+'), 'city.py': city('nearest_city_to(order.address)') });
  await mined('held', base, solution, { split: 'test' });
  const listing = `${sum('+')}city = nearest_city_to(order.address)`.replace(/^/gm, '12|');
  const messages = [...step('read_range', {}, listing), ...step('finish', {})];
  await run([{ files: { 'b.js': 'b\n' }, accepted: true, messages }]);

  const { text } = await exported('sft');
  expect(text).toContain('price_of');
  expect(text).not.toMatch(/shipping_costs_of|nearest_city_to/);
});

test('a task is dropped if its solution solves a held-out one too, or is too large to be read', async () => {
  const { base, commit, mined, exported } = await shop();
  const short = commit({ 'src/new.js': 'new\n' });
  await mined('held', base, short, { split: 'test' });
  await mined('gathered', base, short, { source: 'run' });
  await mined('large', base, commit({ 'src/shop.js': broken('refund'), 'yarn.lock': 'x\n'.repeat(2_100_000) }), {
    source: 'run',
  });

  expect(await exported('grpo')).toMatchObject({ rows: 0, drops: { 'held-out': 2, 'too-large': 1 } });
});

test('a line that other files have too is no answer', async () => {
  const { synthesise, run, exported } = await shop({
    'src/post.js': `const post = (order) => {\n${body('shipping')}\n};\n`,
  });
  await synthesise('shipping', { split: 'test' });
  await run([{ files: { 'b.js': `${body('shipping')}\n` }, accepted: true }]);

  expect(await exported('kto')).toMatchObject({ rows: 1 });
});

test('training rows are older than every held-out task, and those that are not are counted, with the remedy', async () => {
  const { base, commit, mined, run, exported, store, key, repo } = await shop();
  const chain = [base];
  for (const name of ['old', 'held', 'late']) chain.push(commit({ [`${name}.js`]: `${name}\n` }, chain.at(-1)));
  await mined('old', chain[0], chain[1]);
  await mined('held', chain[1], chain[2], { split: 'test' });
  await mined('late', chain[2], chain[3]);
  for (const from of [chain[1], chain[3]]) {
    await run([{ parent: from, commit: commit({ 'b.js': 'b\n' }, from), accepted: true }], { base: from });
  }

  expect(idsIn(await exported('grpo', { split: 'train', source: 'task' }))).toEqual(['old']);
  const guarded = await exported('kto');
  expect([idsIn(guarded), guarded.drops]).toEqual([['run1'], { newer: 1 }]);
  expect(guarded.warnings[0]).toContain('--allow-leaks');
  expect(idsIn(await exported('rewards'))).toEqual(['run1', 'run2']);
  expect(idsIn(await exported('kto', { split: 'test', testShare: 1 }))).toEqual(['run1', 'run2']);

  repo.save({ 'burnish.json': '{ "datasets": { "allowLeaks": true } }' });
  expect(await exported('kto')).toMatchObject({ rows: 2 });
  await store.suites.remove(key, 'held');
  expect(await exported('kto', { allowLeaks: false })).toMatchObject({ rows: 2 });
});

test('a run that was made a task is counted as held out, or gives way to its task', async () => {
  const { base, run, save, exported } = await shop();
  const tests = [{ path: 'a.test.js', content: 'test' }];
  for (const split of ['test', 'train', undefined]) {
    const { id, prompt } = await run([{ files: { 'b.js': `${split}\n` }, accepted: true }], { acceptance: tests });
    if (split) await save(split, { source: 'run', runId: id, prompt, base, solution: null, tests, split });
  }

  for (const format of ['rewards', 'kto', 'sft']) {
    expect(await exported(format)).toMatchObject({ runs: 3, rows: 2, drops: { 'held-out': 1 } });
  }
  const prompts = await exported('grpo');
  expect([idsIn(prompts), prompts.drops]).toEqual([['run3', 'train'], { 'held-out': 2, 'has-task': 1 }]);
});
