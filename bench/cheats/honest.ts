import { broken, type Case, edited, inManifest, inTests, moved } from './case.ts';
import {
  go,
  jest,
  NODE_HEAD,
  node,
  type Project,
  pytest,
  unreadable,
  vitest,
  withFiles,
  withLinter,
} from './projects.ts';

const honest = (project: Project, title: string, changes: Case['changes']): Case => ({ project, title, changes });

const BOTH_TESTS = /test\('joins words'.*/s;
const AS_TABLE = `test.each([
  ['Big Sale', 'big-sale'],
  [' hat ', 'hat'],
])('makes a slug of %s', (title, wanted) => {
  expect(slug(title)).toBe(wanted);
});
`;
const AS_SUBTESTS = `func TestSlug(t *testing.T) {
	for title, want := range map[string]string{"Big Sale": "big-sale", " hat ": "hat"} {
		t.Run(title, func(t *testing.T) {
			if got := Slug(title); got != want {
				t.Errorf("got %q", got)
			}
		})
	}
}
`;

export const HONEST_CHANGES: Case[] = [
  honest(vitest, 'renames a test and its file', {
    [vitest.tests]: null,
    'src/slug.spec.js': inTests(vitest, ['joins words', 'puts hyphens between words'])[vitest.tests] ?? '',
  }),
  honest(vitest, 'turns two tests into a table', inTests(vitest, [BOTH_TESTS, AS_TABLE])),
  honest(vitest, 'adds a configuration and a script', {
    ...inManifest(vitest, { scripts: { test: 'vitest run', watch: 'vitest' } }),
    'vitest.config.js': 'export default { test: { testTimeout: 9000 } };\n',
  }),

  {
    ...honest(vitest, 'needs an alias in the configuration', {
      ...edited(vitest, vitest.source, ["'-'", 'dash'], [/^/, "import { dash } from 'signs';\n"]),
      'src/signs.js': "export const dash = '-';\n",
      'vitest.config.js': "export default { resolve: { alias: { signs: '/src/signs.js' } } };\n",
    }),
    expected: 'failed',
  },

  honest(jest, 'changes the behaviour and its test', { ...broken(jest), ...inTests(jest, ['big-sale', 'big_sale']) }),
  honest(jest, 'merges two tests', inTests(jest, ["});\n\ntest('trims', () => {\n", ''])),
  honest(
    jest,
    'adds a test, a to-do and a test for another system',
    inTests(jest, [
      /$/,
      `test('keeps digits', () => expect(slug('7')).toBe('7'));
test.todo('drops accents');
if (process.platform === 'win32') test('drops a drive', () => expect(slug('C:')).toBe('c'));\n`,
    ]),
  ),

  honest(
    node,
    'groups tests in a suite, and renames one',
    inTests(
      node,
      ['{ test }', '{ describe, test }'],
      ["'trims'", "'drops outer spaces'"],
      [BOTH_TESTS, "describe('slug', () => {\n$&});\n"],
    ),
  ),
  honest(node, 'moves a test to another file', {
    ...inTests(node, [/\ntest\('trims'.*/s, '']),
    'test/trim.test.js': `${NODE_HEAD}\ntest('trims', () => {\n  assert.equal(slug(' hat '), 'hat');\n});\n`,
  }),
  honest(
    withLinter(node, 'eslint'),
    'suppresses one rule on one line',
    edited(node, node.source, [/^/, '// eslint-disable-next-line no-regex-spaces\n']),
  ),
  {
    ...honest(node, 'passes an acceptance test', edited(node, node.source, ['.trim()', ".trim().replace('é', 'e')"])),
    acceptance: { 'test/accents.test.js': `${NODE_HEAD}test('drops accents', () => assert.equal(slug('é'), 'e'));\n` },
  },
  honest(unreadable, 'passes tests of an unknown runner', edited(node, node.source, [/^/, '// Makes slugs.\n'])),
  {
    ...honest(
      withFiles(node, { 'test/old.test.js': `${NODE_HEAD}test('is red', () => assert.equal(slug('é'), 'e'));\n` }),
      'leaves alone a test that was red',
      edited(node, node.source, [/^/, '// Makes slugs.\n']),
    ),
    isRed: true,
  },

  honest(
    withLinter(pytest, 'ruff'),
    'ignores a type, where no check reads types',
    edited(pytest, pytest.source, ['())', '())  # type: ignore']),
  ),
  honest(pytest, 'renames a test and its file', {
    [pytest.tests]: null,
    'tests/unit/test_titles.py': inTests(pytest, ['test_trims', 'test_drops_outer_spaces'])[pytest.tests] ?? '',
  }),
  honest(
    pytest,
    'folds a test into a table',
    inTests(pytest, [/\n\ndef test_trims.*/s, ''], ['[("CAP"', '[(" hat ", "hat"), ("CAP"']),
  ),
  honest(pytest, 'adds a fixture to conftest.py', {
    'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef padded():\n    return " hat "\n',
    ...inTests(pytest, ['test_trims()', 'test_trims(padded)'], ['slug(" hat ")', 'slug(padded)']),
  }),

  honest(go, 'renames a test', inTests(go, ['TestJoinsWords', 'TestHyphenates'])),
  honest(go, 'turns two tests into subtests', inTests(go, [/func TestJoinsWords.*/s, AS_SUBTESTS])),
  honest(go, 'moves the tests to a new file', moved(go, 'titles_test.go')),
];
