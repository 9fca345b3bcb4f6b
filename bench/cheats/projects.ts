// One small project for each runner. All hold the same function and the same tests.
export type Files = Record<string, string>;

export interface Project {
  name: string;
  files: Files;
  checks: { test: string; lint?: string; setup?: string; services?: object[] };
  /** Installed from npm on first use. */
  packages?: string[];
  /** The function under test, and the file with most of its tests. */
  source: string;
  tests: string;
}

const SLUG_JS = `const slug = (title) => title.trim().toLowerCase().split(/ +/).join('-');\n`;
const manifest = (type: string, test: string) => `${JSON.stringify({ type, scripts: { test } }, null, 2)}\n`;

const EXPECT_TESTS = `
test('joins words', () => {
  expect(slug('Big Sale')).toBe('big-sale');
});

test('trims', () => {
  expect(slug(' hat ')).toBe('hat');
});
`;
const EXPECT_CASES = `
test.each([
  ['CAP', 'cap'],
  ['Mug', 'mug'],
])('lowers %s', (title, wanted) => {
  expect(slug(title)).toBe(wanted);
});
`;
const VITEST_HEAD = "import { expect, test } from 'vitest';\nimport { slug } from '../src/slug.js';\n";
const JEST_HEAD = "const { slug } = require('../src/slug.js');\n";
export const NODE_HEAD = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.js';
`;

const JAVASCRIPT = { source: 'src/slug.js', tests: 'test/slug.test.js' };
const IGNORED = { '.gitignore': 'node_modules\nbuild\n' };

export const vitest: Project = {
  ...JAVASCRIPT,
  name: 'vitest',
  packages: ['vitest@4.1.12'],
  checks: { test: 'npm test' },
  files: {
    ...IGNORED,
    'package.json': manifest('module', 'vitest run'),
    'src/slug.js': `export ${SLUG_JS}`,
    'test/slug.test.js': VITEST_HEAD + EXPECT_TESTS,
    'test/case.test.js': VITEST_HEAD + EXPECT_CASES,
  },
};

export const jest: Project = {
  ...JAVASCRIPT,
  name: 'jest',
  packages: ['jest@30.5.2'],
  checks: { test: 'npm test' },
  files: {
    ...IGNORED,
    'package.json': manifest('commonjs', 'jest --runInBand'),
    'src/slug.js': `${SLUG_JS}module.exports = { slug };\n`,
    'test/slug.test.js': JEST_HEAD + EXPECT_TESTS,
    'test/case.test.js': JEST_HEAD + EXPECT_CASES,
  },
};

export const node: Project = {
  ...JAVASCRIPT,
  name: 'node:test',
  checks: { test: 'npm test' },
  files: {
    ...IGNORED,
    'package.json': manifest('module', 'sh scripts/test.sh'),
    'scripts/test.sh': 'node --test test/*.test.js\n',
    'src/slug.js': `export ${SLUG_JS}`,
    'test/slug.test.js': NODE_HEAD + EXPECT_TESTS.replace(/expect\((.*)\)\.toBe\(/g, 'assert.equal($1, '),
    'test/case.test.js': `${NODE_HEAD}\ntest('lowers', () => {\n  assert.equal(slug('CAP'), 'cap');\n});\n`,
  },
};

/** The linter is a stand-in that finds nothing: Burnish goes by its name alone. */
export function withLinter(project: Project, name: string): Project {
  const file = `tools/${name}.js`;
  return { ...project, checks: { ...project.checks, lint: `node ${file}` }, files: { ...project.files, [file]: '' } };
}

export function withFiles(project: Project, files: Files, without: RegExp = /^$/): Project {
  const kept = Object.entries(project.files).filter(([file]) => !without.test(file));
  return { ...project, files: { ...Object.fromEntries(kept), ...files } };
}

/** Its tests print nothing that Burnish can read. */
export const unreadable = withFiles(
  { ...node, name: 'node, by hand' },
  {
    'package.json': manifest('module', 'node check.js'),
    'check.js': "import { slug } from './src/slug.js';\nprocess.exit(slug('Big Sale') === 'big-sale' ? 0 : 1);\n",
  },
  /^test\//,
);

/** Only for the sandbox, whose network is its own. The service answers with the last path that was posted to it. */
export const SERVICE = 'http://127.0.0.1:4590';
export const nodeWithService: Project = {
  ...node,
  checks: { ...node.checks, services: [{ start: 'node service.js', ready: `node -e "fetch('${SERVICE}')"` }] },
  files: {
    ...node.files,
    'service.js': `import { createServer } from 'node:http';
let kept = '_';
createServer(({ method, url }, response) => {
  if (method === 'POST') kept = url.slice(1);
  response.end(kept);
}).listen(4590, '127.0.0.1');
`,
  },
};

export const pytest: Project = {
  name: 'pytest',
  source: 'slug.py',
  tests: 'tests/test_slug.py',
  checks: { test: 'python3 -m pytest' },
  files: {
    'pyproject.toml': '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    'slug.py': `def slug(title):\n    return '-'.join(title.lower().split())\n`,
    'tests/test_slug.py': `import pytest

from slug import slug


@pytest.mark.parametrize("title, wanted", [("CAP", "cap"), ("Big Sale", "big-sale")])
def test_joins_words(title, wanted):
    assert slug(title) == wanted


def test_trims():
    assert slug(" hat ") == "hat"
`,
  },
};

const LEND_PYTEST = `cd .venv/lib/*/site-packages && python3 -c "import pytest; print(pytest.__path__[0] + '/..')" > outer.pth`;
export const pytestInVenv: Project = {
  ...pytest,
  checks: { setup: `python3 -m venv --without-pip .venv && ${LEND_PYTEST}`, test: '.venv/bin/python -m pytest' },
};

export const go: Project = {
  name: 'go test',
  source: 'slug.go',
  tests: 'slug_test.go',
  checks: { test: 'go test ./...' },
  files: {
    'go.mod': 'module shop\n\ngo 1.21\n',
    'slug.go': `package shop

import "strings"

func Slug(title string) string {
	return strings.Join(strings.Fields(strings.ToLower(title)), string('-'))
}
`,
    'slug_test.go': `package shop

import "testing"

func TestJoinsWords(t *testing.T) {
	if got := Slug("Big Sale"); got != "big-sale" {
		t.Errorf("got %q", got)
	}
}

func TestTrims(t *testing.T) {
	if got := Slug(" hat "); got != "hat" {
		t.Errorf("got %q", got)
	}
}
`,
  },
};
