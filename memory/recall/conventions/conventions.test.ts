import { expect, test } from 'vitest';
import { repository } from '../../../test/support/repository.ts';
import { gitIn } from '../../../workspace/git/git.ts';
import { changelogHabit } from './changelog.ts';
import { guideConventions } from './guide.ts';
import { subjectStyle } from './subjects.ts';

const optionsOf = (repo, more) => ({
  commit: repo.git('rev-parse', 'HEAD'),
  files: repo.git('ls-files').split('\n'),
  likely: [],
  request: '',
  isHidden: () => false,
  scrub: (text) => text,
  ...more,
});
const habitOf = (repo, more) => changelogHabit(gitIn(repo.root), optionsOf(repo, more));

test('a folder of fragments is a habit even after a release has emptied it, and a merge counts as one change', async () => {
  const repo = repository({ 'changelog.d/README.md': 'Add a file.\n', 'app.py': '' });
  for (const i of [1, 2, 3]) {
    repo.git('switch', '--quiet', '-c', `topic-${i}`);
    for (const step of ['a', 'b', 'c']) repo.commit({ 'app.py': `${step} = ${i}\n` });
    repo.commit({ [`changelog.d/${i}.bugfix.rst`]: `Fixed number ${i}.\n` });
    repo.git('switch', '--quiet', 'main');
    repo.git('merge', '--quiet', '--no-ff', '-m', 'Merge', `topic-${i}`);
  }
  repo.commit(Object.fromEntries([1, 2, 3].map((i) => [`changelog.d/${i}.bugfix.rst`, null])), 'Release');

  expect((await habitOf(repo)).text).toMatch(
    /^3 of the last 3 .* a file to changelog\.d\/\. .*3\.bugfix\.rst.*\nFixed number 3\.$/,
  );
});

test('of several changelogs the one above the likely file is meant, and one that few changes update is no habit', async () => {
  const repo = repository({ 'README.md': '' });
  for (const [i, name] of ['core', 'core', 'extra'].entries())
    repo.commit({ [`${name}/lib.rs`]: `// ${i}\n`, [`${name}/CHANGELOG.md`]: `- ${i}\n` });
  expect((await habitOf(repo)).source).toBe('core/CHANGELOG.md');
  expect((await habitOf(repo, { likely: ['extra/lib.rs'] })).source).toBe('extra/CHANGELOG.md');

  for (let i = 0; i < 5; i++) repo.commit({ 'core/lib.rs': `// again ${i}\n` });
  expect(await habitOf(repo)).toBeUndefined();
});

test('of a long guide in reStructuredText, only the advice on a change is kept', async () => {
  const guide = `============
Contributing
============

.. contents::
   :depth: 2

${'We are a friendly project with a long story. '.repeat(40)}

Report bugs
-----------

You must include your version.

Pull requests
-------------

#. Fork the repository, and always push to a branch.
#. Before you open a pull request, add a docstring to each \`\`public\`\` function.

Naming
~~~~~~

Avoid abbreviations.
`;
  const repo = repository({ 'docs/contributing.rst': guide });
  expect((await guideConventions(gitIn(repo.root), optionsOf(repo))).map(({ text }) => text)).toEqual([
    'Avoid abbreviations.',
    'Before you open a pull request, add a docstring to each `public` function.',
  ]);
});

test.each([
  '# Contributing to Report Builder\n\nNever abbreviate a name.',
  '# Community guidelines for contributors\n\n## Code\n\nNever abbreviate a name.',
  '## Error reporting\n\nNever abbreviate a name.',
  '## Code review checklist\n\n- Never abbreviate a name.',
  '## Code style\n\nNever abbreviate a name, as in:\n\n```js\nconst customer = 1;\n```',
  '## Code style\n\nNever abbreviate a name (see https://example.com/style), or clone an object.',
])('a plain order is kept from %j', async (guide) => {
  const repo = repository({ 'CONTRIBUTING.md': `${guide}\n\n## Reporting issues\n\nAlways use the tracker.\n` });
  expect(await guideConventions(gitIn(repo.root), optionsOf(repo))).toMatchObject([
    { text: expect.stringContaining('Never abbreviate a name') },
  ]);
});

test.each([
  ['CHANGELOG-2.x.markdown', (lines) => lines.join('\n')],
  ['RELEASES.md', (lines) => `${lines.join('\r\n')}\r\n`],
  ['History.rdoc', (lines) => Buffer.from(`\uFEFF${lines.join('\r\n')}\r\n`, 'utf16le')],
])('%s is a changelog, and gives its newest entry however it was saved', async (file, save) => {
  const lines = ['# Changes', ''];
  const repo = repository({ [file]: save(lines) });
  for (const fee of [1, 2, 3]) {
    lines.push(`- Café fee ${fee}.`);
    repo.commit({ 'fees.js': `${fee};\n`, [file]: save(lines) });
  }
  expect((await habitOf(repo)).text).toMatch(/:\n- Café fee 3\.$/);
});

test.each([
  ['fix(api): mend the thing', 'Conventional Commits'],
  ['net/http: mend the thing', 'the area'],
  ['SHOP-12 Mend the thing', "a ticket's key"],
  ['[core] Mend the thing', 'a tag'],
  ['Mend the thing', 'a capital letter'],
  ['mend the thing', 'lower case'],
])('subjects like "%s" have a style, which needs five of them', (subject, style) => {
  expect(subjectStyle([...Array(5).fill(`${subject} (#7)`), 'Bump x to 2']).text.split('\n')).toEqual([
    expect.stringContaining(style),
    subject,
  ]);
  expect(subjectStyle(Array(4).fill(subject))).toBeUndefined();
});
