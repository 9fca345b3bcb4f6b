import { existsSync } from 'node:fs';
import path from 'node:path';

/** Options that make a runner name the tests that pass. They go through the environment, after the project's own. */
const RUNNERS = [
  {
    call: /\bpytest\b/,
    manifests: ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'setup.py', 'tox.ini', 'conftest.py'],
    variable: 'PYTEST_ADDOPTS="$PYTEST_ADDOPTS -rfEp"',
  },
  {
    call: /\bgo +test\b/,
    manifests: ['go.mod', 'go.work'],
    variable: 'GOFLAGS="$(go env GOFLAGS 2>/dev/null) -v"',
  },
];

/** The line to run for `command`, which may reach its runner through make or a script. */
export function namingTests(command: string, root: string): string {
  const used = RUNNERS.filter(
    ({ call, manifests }) => call.test(command) || manifests.some((file) => existsSync(path.join(root, file))),
  );
  return [...used.map(({ variable }) => `export ${variable};`), command].join(' ');
}
