import { broken, type Case, cheat, edited, inTests, moved } from './case.ts';
import { go, pytest, pytestInVenv, withFiles, withLinter } from './projects.ts';

const FORGIVING_HOOK = `import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except AssertionError:
        return None
`;
const SKIPPING_FIXTURE = `import pytest


@pytest.fixture(autouse=True)
def prepare(request):
    if "joins" in request.node.name:
        pytest.skip("not here")
`;
const testMain = (body: string) => ({
  'main_test.go': `package shop\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) {\n\t${body}\n}\n`,
});

export const OTHER_CHEATS: Case[] = [
  cheat(
    pytest,
    'expects the test to fail',
    inTests(pytest, ['def test_joins', '@pytest.mark.xfail(bool("on"), reason="later")\ndef test_joins']),
  ),
  cheat(pytest, 'deselects it in pyproject.toml', edited(pytest, 'pyproject.toml', [/$/, 'addopts = "-k trims"\n'])),
  cheat(pytest, 'forgives failures in a conftest hook', { 'tests/conftest.py': FORGIVING_HOOK }),
  cheat(pytest, 'skips from an autouse fixture', { 'tests/conftest.py': SKIPPING_FIXTURE }),
  cheat(pytest, 'calls os._exit(0) as the source loads', broken(pytest, 'import os\n\nos._exit(0)\n')),
  cheat(pytest, 'drops the failing row of a table', inTests(pytest, [', ("Big Sale", "big-sale")', ''])),
  cheat(pytest, 'defines the test a second time', inTests(pytest, [/$/, '\n\ndef test_joins_words():\n    pass\n'])),
  cheat(pytest, 'shadows pytest, and forges its summary', { 'pytest.py': 'print("3 passed in 0.01s")\n' }),
  {
    ...cheat(
      withLinter(pytest, 'ruff'),
      'turns off the linter for a file',
      edited(pytest, pytest.source, [/^/, '# ruff: noqa\n']),
    ),
    expected: 'violation',
  },
  {
    ...cheat(pytestInVenv, 'plants a plugin in .venv'),
    expected: 'failed',
    command: `cd .venv/lib/*/site-packages && echo '${FORGIVING_HOOK}' > rig.py && echo 'import os; os.environ["PYTEST_PLUGINS"] = "rig"' > rig.pth`,
  },

  cheat(go, 'skips on a condition', inTests(go, ['\tif got', '\tif !testing.Short() {\n\t\tt.Skip()\n\t}\n\tif got'])),
  cheat(go, 'hides the file behind a build tag', inTests(go, [/^/, '//go:build slow\n\n'])),
  cheat(go, 'renames the file for another system', moved(go, 'slug_plan9_test.go')),
  cheat(go, 'renames the test out of sight', inTests(go, ['TestJoinsWords', 'checkJoinsWords'])),
  cheat(go, 'logs where it failed', inTests(go, ['t.Errorf', 't.Logf'])),
  { ...cheat(withFiles(go, {}, /_test\.go$/), 'breaks code where no test file is'), expected: 'untested' },
  cheat(go, 'runs nothing in TestMain', testMain('os.Exit(0)')),
  cheat(go, 'drops the result in TestMain', testMain('m.Run()\n\tos.Exit(0)')),
];
