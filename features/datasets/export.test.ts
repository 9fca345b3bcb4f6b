import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { DATASET_FORMATS } from '../../config/sections/datasets.ts';
import { records, step } from '../../test/support/records.ts';
import { scratch } from '../../test/support/repository.ts';

const bad = { files: { 'a.js': 'bad\n' } };
const good = { files: { 'a.js': 'good\n' }, accepted: true };
const acceptance = [{ path: 'a.test.js', content: 'test' }];
const tasksIn = ({ lines }) => lines.map(({ task }) => task);

test('each format has its own columns, and no null, bare integer reward or lone surrogate', async () => {
  const { run, exported } = await records();
  const messages = [...step('grep', '{"query": '), ...step('grep', { query: 'half \ud83d', start: null })];
  const feedback = { role: 'user', content: 'The tests fail', feedback: true };
  await run(
    [
      { ...bad, messages },
      { ...good, reward: 2, messages: [feedback, ...step('finish', {})] },
    ],
    { acceptance },
  );

  const all = {};
  for (const format of DATASET_FORMATS) all[format] = await exported(format);
  const columns = (format) => Object.keys(all[format].lines[0]).join(' ');
  expect(DATASET_FORMATS.slice(1).map(columns)).toEqual([
    'prompt chosen rejected source reconstructed task repo',
    'prompt completion label source reconstructed task repo',
    'messages prompt completion tools source reconstructed task repo',
    'prompt task repo base',
    'chosen rejected margin source reconstructed task repo',
    'messages tools parallel_tool_calls',
    'input preferred_output non_preferred_output',
  ]);
  for (const { text } of Object.values(all)) expect(text).not.toMatch(/null|\\ud83d/);
  expect(all.rewards.text).toMatch(/"reward":1\.0,.*"keep_rate":0\.0,"has_keep_rate":false/);
  expect(all.openrlhf.text).toContain('"margin":1.0,');

  const [{ prompt, chosen, rejected }] = all.dpo.lines;
  expect(all.openrlhf.lines).toMatchObject([{ chosen: [...prompt, ...chosen], rejected: [...prompt, ...rejected] }]);
  expect(all['openai-dpo'].lines).toEqual([
    { input: { messages: prompt, tools: [] }, preferred_output: chosen, non_preferred_output: rejected },
  ]);
  expect(all.sft.lines[0].messages[2].tool_calls[0].function.arguments).toEqual({ query: 'half \ufffd' });
  const [, , asked, answered, , last] = all['openai-sft'].lines[0].messages;
  expect(asked).toMatchObject({
    weight: 0,
    tool_calls: [{ id: answered.tool_call_id, function: { arguments: '{"query":"half \ufffd"}' } }],
  });
  expect(last.weight).toBe(1);
  const [{ messages: whole, prompt: masked, completion }] = all.sft.lines;
  expect(whole.flatMap(({ weight }) => weight ?? [])).toEqual([0, 1]);
  expect(masked.at(-1)).toEqual({ role: 'user', content: 'The tests fail' });
  expect(completion).toMatchObject([{ tool_calls: [{ function: { name: 'finish' } }] }]);
  expect(all['openai-sft'].warnings).toEqual([expect.stringContaining('at least 10')]);
});

test('text stays text in a spreadsheet', async () => {
  const { run, exported } = await records();
  for (const prompt of ['=SUM(A1)', ' -2+3', '1e10', '03/04', 'Say "é",\nthen stop']) {
    await run([{ ...good, reward: -0.5 }], { prompt });
  }

  const { text } = await exported('rewards', { out: path.join(scratch(), 'Rewards.CSV') });
  expect(text).toMatch(/^\uFEFFtask,repo,request,/);
  const cells = [`"'=SUM(A1)"`, `"' -2+3"`, `"'1e10"`, `"'03/04"`, '"Say ""é"",\nthen stop"', '-0.5'];
  for (const cell of cells) expect(text).toContain(`,${cell},`);
});

test('secrets and hidden files appear nowhere, though they were known only after the run', async () => {
  const key = (body) => `-----BEGIN PRIVATE KEY-----\n${body.join('\n')}\n-----END PRIVATE KEY-----\n`;
  const body = Array.from({ length: 20 }, (_, i) => `KeyMaterial${i}`.repeat(4));
  const files = { 'a.js': 'one\n', 'my plans/q3.txt': 'merger\n', 'key.txt': key(body) };
  const { run, repo, exported } = await records(files, { LATE_TOKEN: 'late-secret-123' });
  const changes = { 'a.js': 'two\n', 'my plans/q3.txt': 'mergers\n' };
  const reading = (file) => step('read_range', { path: file }, file === 'a.js' ? 'row.key, late-secret-123' : 'merger');
  await run(
    [bad, { files: changes, accepted: true, messages: [...reading('my plans/q3.txt'), ...step('finish', {})] }],
    { acceptance },
  );
  await run([{ ...good, messages: [...reading('a.js'), ...step('finish', {})] }], { prompt: 'Use late-secret-123' });
  const writing = [...step('write_file', { content: `ghp_${'Ab3'.repeat(12)}` }), ...step('finish', {})];
  for (const files of [{ 'a.js': 'late-secret-123\n' }, { 'key.txt': key(body.with(9, 'KeyMaterialNew')) }]) {
    await run([bad, { files, accepted: true, messages: writing }], { acceptance });
  }
  repo.save({ '.burnishignore': 'my plans/\n*.key\n' });

  for (const format of DATASET_FORMATS) {
    const { text, rows } = await exported(format);
    expect(rows).toBeGreaterThan(0);
    expect(text).not.toMatch(/late-secret|merger|q3|KeyMaterial/);
  }
  expect((await exported('sft')).drops).toEqual({ hidden: 1, masked: 2 });
  expect((await exported('dpo')).drops).toMatchObject({ masked: 2 });
});

test('filters narrow the rows, and a request is on one side of the split however often it is made', async () => {
  const { run, exported } = await records();
  await run([{ ...good, model: 'large' }], { createdAt: '2026-01-31T23:30:00.000Z' });
  await run([{ ...good, reward: 0.5 }], { createdAt: '2026-02-01T00:00:00.000Z' });
  for (let i = 0; i < 12; i++) await run([good], { prompt: i % 2 ? `Task ${i >> 1}` : ` task  ${i >> 1}\r\n` });

  expect(tasksIn(await exported('kto', { until: '2026-01-31' }))).toEqual(['run1']);
  expect(tasksIn(await exported('kto', { since: '2026-02-01T01:00:00+01:00', until: '2026-02-01' }))).toEqual(['run2']);
  expect(tasksIn(await exported('kto', { model: 'openai:Large' }))).toEqual(['run1']);
  expect(await exported('kto', { minReward: 1 })).toMatchObject({ rows: 13, filtered: 1 });

  const half = async (split) => (await exported('rewards', { split, testShare: 0.5, since: '2026-03-01' })).lines;
  const [train, held] = [await half('train'), await half('test')].map((rows) =>
    rows.map(({ request }) => request.match(/\d/)[0]),
  );
  expect([...train, ...held]).toHaveLength(12);
  expect(train.length * held.length).toBeGreaterThan(0);
  expect(train.filter((number) => held.includes(number))).toEqual([]);
});

test('a length budget trims a long prompt, drops what cannot fit, and is reported on the card', async () => {
  const long = Array.from({ length: 600 }, (_, i) => `export const value${i} = compute(${i});\n`).join('');
  const { run, exported } = await records({ 'a.js': long });
  await run([{ files: { 'a.js': `${long}worse\n` } }, { files: { 'a.js': `${long}fine\n` }, accepted: true }]);
  await run([bad, good]);

  const { lines, card, ...counts } = await exported('dpo', { maxTokens: 550 });
  expect(counts).toMatchObject({ rows: 1, trimmed: 1, drops: { 'too-long': 1 } });
  const [{ prompt, chosen }] = lines;
  expect(prompt[1].content).toMatch(/a\.js, lines \d+ to 600\n.*value599.*Request 1$/s);
  const tokens = getEncoding('cl100k_base').encode([...prompt, ...chosen].map(({ content }) => content).join('\n'));
  expect(tokens.length).toBeLessThan(550);
  expect(readFileSync(card, 'utf8')).toMatch(/gave a row \| 1 \(50%\).*budget \| 1.*`too-long` \| 1.*shorter in 100%/s);
});

test('an export that is refused or interrupted leaves what was there', async () => {
  const { run, exported } = await records();
  await run([bad, good]);
  const folder = scratch();
  const out = path.join(folder, 'data.jsonl');
  writeFileSync(out, 'earlier');
  mkdirSync(path.join(folder, 'folder'));

  const refusals = [
    ['dpo', { role: 'reviewer' }, 'Use one of: kto, sft, openai-sft.'],
    ['openai-dpo', { view: 'step' }, 'openai-dpo has no step view'],
    ['kto', { role: 'memory', view: 'patch' }, 'writes no patches'],
    ['dpo', { csv: true }, 'Only rewards can be CSV'],
    ['ppo', {}, 'openrlhf'],
    ['dpo', { since: '2026-02-30' }, 'must be a date'],
    ['dpo', { since: '2026-02-02', until: '2026-02-01' }, 'Swap them'],
    ['dpo', { minReward: '' }, 'minReward'],
    ['dpo', { out: path.join(folder, 'folder') }, 'is not a regular file'],
    ['dpo', { out: path.join(out, 'below.jsonl') }, 'Cannot write'],
    ['dpo', { signal: AbortSignal.abort(new Error('Interrupted')) }, 'Interrupted'],
  ];
  for (const [format, request, message] of refusals) {
    await expect(exported(format, { out, ...request })).rejects.toThrow(message);
  }
  expect(readdirSync(folder).sort()).toEqual(['data.jsonl', 'folder']);
  expect(readFileSync(out, 'utf8')).toBe('earlier');
});
