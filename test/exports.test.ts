import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { IN_TURN, setUp, setUpServer, TOKEN } from './support/burnish.ts';
import { call, finish, together, write } from './support/model.ts';
import { rowsIn } from './support/records.ts';
import { scratch } from './support/repository.ts';
import { attempts, PROFILE, SLUGIFY, SLUGIFY_COPY } from './support/sample.ts';

const ACCEPTANCE = { path: 'test/profile.test.js', content: "import '../src/profile.js';\n" };

test('a run that repaired a duplicate is exported for each trainer', async () => {
  const { api, cli, repo } = await setUpServer({
    script: { coder: [attempts.duplicate, attempts.clean] },
    settings: { checks: { test: 'for file in test/*.js; do node $file || exit 1; done' } },
  });
  const run = await api.run({ acceptance: [ACCEPTANCE] });
  const get = (route) => fetch(`${api.url}/v1/exports/${route}`, { headers: { authorization: `Bearer ${TOKEN}` } });
  const rowsOf = async (route) => rowsIn(await (await get(route)).text());

  const out = path.join(scratch(), 'new', 'pairs.jsonl');
  const { json, stderr } = await cli('export', '--format', 'DPO', '--out', out, '--all-repos', '--json');
  expect(json).toMatchObject({ file: out, card: out.replace('.jsonl', '.card.md'), rows: 1, sources: { repair: 1 } });
  expect(stderr).toContain('Too few rows');
  expect(await rowsOf('dpo?allRepos=true&model=scripted&minReward=1.5')).toEqual(rowsIn(readFileSync(out, 'utf8')));

  const [pair, ...others] = await rowsOf('dpo');
  expect(others).toEqual([]);
  expect(pair).toMatchObject({ source: 'repair', reconstructed: true, task: run.id, repo: repo.root });
  expect(pair.prompt[1].content).toContain(SLUGIFY.trim());
  expect(pair.prompt[1].content).not.toMatch(/toHandle|repeats|duplicate/);
  expect(pair.chosen[0].content).toContain('+export const profileUrl');
  expect(pair.rejected[0].content).toContain('+export function toHandle');
  expect(pair.chosen[0].content).not.toContain(ACCEPTANCE.path);

  expect(await rowsOf('kto')).toMatchObject([
    { prompt: pair.prompt, completion: pair.rejected, label: false },
    { prompt: pair.prompt, completion: pair.chosen, label: true },
  ]);
  expect(await rowsOf('grpo')).toEqual([
    { prompt: pair.prompt, task: run.id, repo: path.basename(repo.root), base: run.base },
  ]);

  const [{ messages, tools }] = await rowsOf('sft');
  expect(tools.map((tool) => tool.function.name)).toContain('write_file');
  expect(messages.at(-1).tool_calls.at(-1)).toEqual({
    type: 'function',
    function: { name: 'finish', arguments: { summary: 'Add profileUrl' } },
  });
  expect(messages.find(({ role }) => role === 'tool')).toMatchObject({ name: 'write_file' });

  expect(await (await get('rewards?csv=true')).text()).toMatch(/^task,repo,.*\r\n.*,0\.5,.*\r\n.*,1\.5,/);
  expect(await rowsOf('dpo?paths=src&paths=!*.md&includeBots=true')).toEqual([pair]);
  expect(await rowsOf('dpo?paths=docs')).toEqual([]);
  expect(await rowsOf('dpo?since=2999-01-01')).toEqual([]);
  expect(await (await get('grpo?view=step')).json()).toMatchObject({
    status: 400,
    detail: expect.stringContaining('no step view'),
  });

  await api.post(`/v1/requests/${run.id}/verdict`, { accepted: false });
  expect(await rowsOf('dpo')).toEqual([]);
  expect(await rowsOf('kto?role=reviewer')).toMatchObject([
    { label: false, completion: [{ tool_calls: [{ function: { name: 'submit_review' } }] }] },
  ]);
});

test('rivals, and what people kept of the winner, become pairs overnight', async () => {
  const look = call('grep', { query: 'slugify' });
  const copy = together(write('src/profile.js', SLUGIFY_COPY), finish());
  const neat = together(write('src/profile.js', `${PROFILE}export const spare = 1;\n`), finish());
  const { cli, repo, home } = await setUp({
    script: { coder: [look, copy, look, neat] },
    settings: { limits: { attempts: 1 }, datasets: { formats: ['dpo'], testShare: 0 } },
  });
  const { json: run } = await cli('run', 'Add profileUrl', '--candidates', '2', ...IN_TURN, '--json');
  repo.git('merge', '--quiet', run.branch);
  repo.commit({ 'src/profile.js': PROFILE });
  await cli('nightly');

  const nightly = path.join(home, 'exports', `${path.basename(repo.root)}-1`, 'dpo-train.jsonl');
  const [rivals, kept] = rowsIn(readFileSync(nightly, 'utf8'));
  expect([rivals.source, kept.source]).toEqual(['rivals', 'kept']);
  expect(kept.rejected).toEqual(rivals.chosen);
  expect(kept.chosen[0].content).toMatch(/slugify\(name\);\n$/);

  const out = path.join(scratch(), 'steps.jsonl');
  await cli('export', '--format', 'dpo', '--view', 'step', '--out', out);
  const [{ prompt, chosen, rejected }] = rowsIn(readFileSync(out, 'utf8'));
  expect(prompt.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool']);
  expect(chosen[0].tool_calls[0].function.arguments.content).toContain(PROFILE);
  expect(rejected[0].tool_calls[0].function.arguments.content).toBe(SLUGIFY_COPY);
});

test('a step is not chosen when the attempt that it led to was rejected', async () => {
  const worse = together(write('src/slug.js', 'broken('), finish());
  const { cli } = await setUp({
    script: { coder: [attempts.breaking, attempts.repairing, worse, attempts.breaking] },
    settings: { limits: { attempts: 2 } },
  });
  expect((await cli('run', 'Add profileUrl', '--candidates', '2', ...IN_TURN)).code).toBe(0);
  const out = path.join(scratch(), 'steps.jsonl');
  await cli('export', '--format', 'dpo', '--view', 'step', '--out', out);
  expect(readFileSync(out, 'utf8')).toBe('');
});
