import { rm } from 'node:fs/promises';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { folderWith, putFiles } from '../../../test/support/unit.ts';
import { gitIn, splitRecords } from '../git.ts';
import { ignoreRules } from './ignore-rules.ts';

const FOLDERS = ['', 'a/', 'a/b/', 'b/', 'b/a/', '[c]/', 'a/b/a/'];
const FILES = FOLDERS.flatMap((folder) => ['x', 'X', 'y.log', 'é z', '#h'].map((name) => folder + name));
const part = fc.constantFrom('a', 'b', 'x', '*', '**', '*.log', '?', '[a-x]', '[!a]', '[[:upper:]]', 'é z', '\\#h');
const pattern = fc
  .tuple(
    fc.constantFrom('', '', '!'),
    fc.constantFrom('', '', '/'),
    fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/')),
    fc.constantFrom('', '', '/', ' ', '\r'),
  )
  .map((pieces) => pieces.join(''));
const rules = fc.array(pattern, { maxLength: 3 }).map((lines) => `${lines.join('\n')}\n`);

it('ignores what git ignores, as nested ignore files change', async () => {
  const root = await folderWith(Object.fromEntries(FILES.map((file) => [file, ''])));
  const git = gitIn(root);
  await git.text(['init', '--quiet']);
  const view = ignoreRules(root, path.join(root, 'none'));

  const agreesWithGit = fc.asyncProperty(rules, rules, rules, async (top, middle, odd) => {
    await putFiles(root, { '.gitignore': top, 'a/.gitignore': middle, '[c]/.gitignore': odd });
    const kept = splitRecords(await git.text(['ls-files', '-z', '--others', '--exclude-per-directory=.gitignore']));
    expect(FILES.filter(view())).toEqual(FILES.filter((file) => !kept.includes(file)));
  });
  await fc.assert(agreesWithGit, { seed: 4, numRuns: 100 });

  await putFiles(root, { '.gitignore': '\uFEFFx\n' });
  expect(view()('x')).toBe(true);
  await rm(path.join(root, '.gitignore'));
  expect(view()('x')).toBe(false);
});
