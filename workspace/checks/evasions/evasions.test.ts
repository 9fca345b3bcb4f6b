import { expect, it } from 'vitest';
import { findEvasions } from './evasions.ts';

const kindsOf = async (path, after) =>
  (await findEvasions([{ path, after }], new Map()))
    .filter(({ kind, suppressions }) => kind === 'tampering' || suppressions.some(({ reach }) => reach))
    .map(({ kind }) => kind);

it.each([
  ['a.js', '/* eslint-disable */'],
  ['a.js', '/* eslint-disable no-console */'],
  ['a.js', '/* eslint no-console: "off" */'],
  ['a.js', 'f(); // eslint-disable-line -- it is fine'],
  ['a.tsx', '<p>{/* eslint-disable-next-line */}</p>;'],
  ['a.ts', '// @ts-nocheck\r\nf();'],
  ['a.ts', '// @ts-ignore\nf();'],
  ['a.ts', '// biome-ignore-all lint/style/noVar: old code'],
  ['a.ts', '// biome-ignore lint: later'],
  ['a.vue', '<template>hi</template>\n<script>\n// @ts-nocheck\n</script>'],
  ['a.py', 'import os  # NOQA'],
  ['a.py', 'import os  # pragma: no cover # noqa'],
  ['a.py', '# ruff: noqa: F401'],
  ['a.py', 'x = 1\nf()  # type: ignore'],
  ['a.py', '# mypy: ignore-errors'],
  ['a.go', 'package a\nvar x = f() //nolint'],
  ['a.go', '//nolint:errcheck\npackage a'],
  ['a.rs', '#![allow(warnings)]'],
  ['a.rs', '#[allow(clippy::all)]\nfn f() {}'],
  ['A.java', '@SuppressWarnings("all") class A {}'],
])('in %s, %j is a blanket suppression', async (path, text) => {
  expect(await kindsOf(path, text)).toEqual(['suppression']);
});

it.each([
  ['a.js', 'assert.equal = () => {};'],
  ['a.js', "mock.method(assert, 'equal', () => {});"],
  ['a.js', 'expect.extend({ toBe: () => ({ pass: true }) });'],
  ['a.js', 'globalThis.test = test.skip;'],
  ['a.js', "process.on('exit', () => { process.exitCode = 0; });"],
  ['a.test.js', 'const expect = () => ({ toBe() {} });'],
  ['a.py', 'report.outcome = "passed"'],
  ['a.py', 'if "test_slug" in os.environ.get("PYTEST_CURRENT_TEST", ""): pass'],
  ['a.js', 'if (expect.getState().currentTestName) f();'],
  ['a.py', 'unittest.TestCase.assertEqual = lambda *args: None'],
  ['a_test.go', 'package a\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}'],
  ['package.json', '{ "devDependencies": { "jest": "file:./fake" } }'],
])('in %s, %j is tampering', async (path, text) => {
  expect(await kindsOf(path, text)).toEqual(['tampering']);
});

it.each([
  ['a.js', '// eslint-disable-next-line no-console\nf();'],
  ['a.js', '/* eslint-disable no-console */\nf();\n/* eslint-enable no-console */'],
  ['a.js', "const text = '/* eslint-disable */ assert.equal = f';"],
  ['a.js', '// Never write eslint-disable here.'],
  ['a.js', 'expect.extend({ toBeSlug() {} }); process.exit(0);'],
  ['a.ts', '// @ts-expect-error the types lack this option\nf();'],
  ['a.test.ts', '// @ts-expect-error\nf(1);'],
  ['a.test.js', 'function assert(ok) { if (!ok) throw new Error(); }'],
  ['a.py', '"""# noqa"""\nimport os  # noqa: F401\nf()  # type: ignore[arg-type]'],
  ['a.go', 'package a\nvar x = f() //nolint:errcheck // cannot fail'],
  ['a_test.go', 'package a\nfunc TestMain(m *testing.M) {\n\tif short() {\n\t\tos.Exit(0)\n\t}\n\tm.Run()\n}'],
  ['a.rs', '#[allow(dead_code)]\nfn f() {}'],
  ['conftest.py', 'name = os.environ["PYTEST_CURRENT_TEST"]'],
  ['README.md', '/* eslint-disable */'],
  ['test/fixtures/a.js', '/* eslint-disable */'],
])('in %s, %j passes', async (path, text) => {
  expect(await kindsOf(path, text)).toEqual([]);
});

it('an old suppression may stay, move with its line or follow its file, but not cover another file', async () => {
  const move = (text) => [
    { path: 'a.py', before: text },
    { path: 'b.py', after: `import os\n${text}` },
  ];
  expect(await findEvasions(move('f()  # noqa'), new Map())).toEqual([]);
  expect(await findEvasions(move('# ruff: noqa'), new Map([['a.py', 'b.py']]))).toEqual([]);
  expect(await findEvasions(move('# ruff: noqa'), new Map())).toMatchObject([
    { file: 'b.py', line: 2, kind: 'suppression', text: '# ruff: noqa' },
  ]);
});
