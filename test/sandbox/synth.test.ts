import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { setUp } from '../support/burnish.ts';

const PYTHON = {
  'maths.py': `"""Maths."""
from __future__ import annotations


def double(n):
    """Twice n."""
    if n is None: return None
    return n * 2


def never_called(n):
    return n + 1
`,
  'conftest.py': 'import pytest\nfrom maths import double\n\n@pytest.fixture\ndef six():\n    return double(3)\n',
  'tests/test_maths.py': 'def test_doubles(six):\n    assert six == 6\n\ndef test_nothing():\n    pass\n',
};

const GO = {
  'go.mod': 'module example.com/maths\n\ngo 1.16\n',
  'maths/maths.go': `package maths

import "strings"

func double(n int) string {
	return strings.Repeat("x", n*2)
}

func neverCalled(n int) int { return n + 1 }
`,
  'maths/maths_test.go': `package maths

import "testing"

func TestDoubles(t *testing.T) {
	if got := double(3); got != "xxxxxx" {
		t.Errorf("got %s", got)
	}
}
`,
};

const { GOCACHE } = JSON.parse(spawnSync('go', ['env', '-json', 'GOCACHE'], { encoding: 'utf8' }).stdout || '{}');

/** Only probes that work can keep `never_called` from being tried. */
async function allTasksOf(files: Record<string, string>, settings: object) {
  const { cli } = await setUp({ files, settings, env: { HOME: process.env.HOME } });
  const { json } = await cli('eval', 'synth', '--json');
  expect(json.stoppedAt).toBe('end');
  expect(json.skipped).toEqual({});
  expect(await cli('eval', 'synth', '--json')).toMatchObject({ stderr: '', json: { tasks: json.tasks } });
  return json.tasks.map(({ kind, functions, failToPass }) => `${kind} ${functions} ${failToPass}`).sort();
}

test('synthesis breaks only the Python that pytest reaches', async () => {
  expect(await allTasksOf(PYTHON, { checks: { test: 'python3 -m pytest', concurrency: 1 } })).toEqual([
    'mutation maths.py#double tests/test_maths.py > test_doubles',
    'removal maths.py#double tests/test_maths.py > test_doubles',
  ]);
});

// Outside the sandbox, Go need not compile its library again.
test.skipIf(!GOCACHE)('synthesis breaks only the Go that its tests reach', async () => {
  const checks = { test: 'go test ./...', concurrency: 1, env: { GOCACHE } };
  expect(await allTasksOf(GO, { checks, sandbox: 'none' })).toEqual([
    'mutation maths/maths.go#double maths/maths_test.go > TestDoubles',
    expect.stringMatching(/^removal maths\/maths.go#double .*TestDoubles$/),
  ]);
});
