import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { setUp } from './support/burnish.ts';

const TEXT = 'Log with the logger.';
const PATTERN = ['--pattern', 'console.log($$$)', '--language', 'js'];

test('a lesson with a pattern is a guard, which says what it would have flagged, is exported, and can be advice', async () => {
  const { cli, repo, serve } = await setUp();
  const flagged = repo.commit({ 'src/debug.js': 'console.log(1);\n', 'bin/main.js': 'console.log(2);\n' });
  const added = await cli('lessons', 'add', TEXT, '--paths', 'src/**', '--paths', 'scr/**', ...PATTERN);
  expect(added.stdout).toMatch(/enforced.*flagged 1 of the last 1 commit\./s);
  expect(added.stdout.trimEnd().split('\n').at(-1)).toBe(`    ${flagged.slice(0, 7)}  src/debug.js:1  console.log(1);`);
  expect(added.stderr).toBe('No committed file matches scr/** yet.\n');

  const { stdout: list } = await cli('lessons');
  expect(list).toMatch(/^1 correction given, 0 slips stopped .*, 0 had to be repeated\n.*by a person, guard/s);
  const [id] = added.stdout.split(' ');
  const { stdout: yaml } = await cli('lessons', 'export');
  expect(parseAllDocuments(yaml)[0].toJS()).toMatchObject({ message: TEXT, rule: { pattern: 'console.log($$$)' } });
  await cli('lessons', 'export', '--out', 'rules/guards.yml');
  expect(readFileSync(path.join(repo.root, 'rules/guards.yml'), 'utf8')).toBe(yaml);
  expect(await (await serve()).get('/v1/guards')).toBe(yaml);

  await cli('lessons', 'advise', id);
  expect((await cli('lessons', 'show', id)).stdout).toMatch(/Guard: advice only\n +A person made it advice/);
  expect(await cli('lessons', 'export')).toMatchObject({ code: 0, stdout: '' });
  repo.commit({ 'src/more.js': 'console.log(3);\n' });
  const { json } = await cli('lessons', 'enforce', id, '--json');
  expect(json.guard).toMatchObject({ enforced: true, why: null, replay: { flaggedCommits: 2 } });
});

test('a guard that cannot run is refused with the remedy, and no lesson is stored', async () => {
  const { cli } = await setUp();
  const refusals = [
    [['--pattern', 'eval($X)'], 'needs both'],
    [['--pattern', 'eval($X)', '--language', 'cobol'], 'The languages are'],
    [['--pattern', '$X', '--language', 'python'], 'every node'],
    [['--pattern', 'print(4123$)', '--language', 'python'], 'single quotes'],
    [['--paths', ' '], 'Give a glob'],
  ];
  for (const [options, remedy] of refusals) {
    const refused = await cli('lessons', 'add', TEXT, ...options);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(remedy) });
  }
  expect((await cli('lessons', '--all', '--json')).json.items).toEqual([]);

  const { json } = await cli('lessons', 'add', TEXT, '--json');
  expect((await cli('lessons', 'enforce', json.id)).stderr).toContain('has no guard');
  expect((await cli('lessons', 'add', TEXT, ...PATTERN, '--json')).json).toMatchObject({
    id: json.id,
    guard: { enforced: true },
  });
});
