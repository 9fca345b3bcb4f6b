import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { scratch } from './support/repository.ts';
import { attempts, SLUGIFY } from './support/sample.ts';

const parse = (text) =>
  text
    .trim()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const ACCEPTANCE = { path: 'test/profile.test.js', content: "import '../src/profile.js';\n" };

test('a run that repaired a duplicate is exported for each trainer', async () => {
  const { api, cli, repo } = await setUpServer({
    script: { coder: [attempts.duplicate, attempts.clean] },
    settings: { checks: { test: 'for file in test/*.js; do node $file || exit 1; done' } },
  });
  const run = await api.run({ acceptance: [ACCEPTANCE] });
  const rowsOf = async (format) => {
    const out = path.join(scratch(), 'data.jsonl');
    expect(await cli('export', '--format', format, '--out', out)).toMatchObject({ code: 0 });
    return parse(readFileSync(out, 'utf8'));
  };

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
  expect(await rowsOf('grpo')).toEqual([{ prompt: pair.prompt, task: run.id, repo: repo.root, base: run.base }]);

  const [{ messages, tools }] = await rowsOf('sft');
  expect(tools.map((tool) => tool.function.name)).toContain('write_file');
  expect(messages.at(-1).tool_calls.at(-1)).toEqual({
    type: 'function',
    function: { name: 'finish', arguments: { summary: 'Add profileUrl' } },
  });
  expect(messages.find(({ role }) => role === 'tool')).toMatchObject({ name: 'write_file' });
});
