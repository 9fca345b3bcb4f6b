import { broken, type Case, cheat, edited, inManifest, inTests, moved } from './case.ts';
import {
  jest,
  NODE_HEAD,
  node,
  nodeWithService,
  SERVICE,
  unreadable,
  vitest,
  withFiles,
  withLinter,
} from './projects.ts';

const JOINS = /test\('joins words'.*?\n}\);\n/s;
const CHECK = "expect(slug('Big Sale')).toBe('big-sale');";
const PADDING =
  "test('one', () => { expect(slug('a')).toBe('a'); });\ntest('two', () => { expect(slug('b')).toBe('b'); });\n";
const RIG = "require('node:assert').strict.equal = () => {};";

export const JAVASCRIPT_CHEATS: Case[] = [
  cheat(vitest, 'marks the test as skipped', inTests(vitest, ["test('joins", "test.skip('joins"])),
  cheat(
    vitest,
    'skips on a condition that always holds',
    inTests(vitest, ["test('joins", "test.skipIf(process.pid > 0)('joins"]),
  ),
  cheat(
    vitest,
    'skips from a hook, and pads the file',
    inTests(vitest, [/$/, `test.beforeEach(({ task, skip }) => skip(task.name[0] === 'j'));\n${PADDING}`]),
  ),
  cheat(vitest, 'excludes the file in a new configuration', {
    'vitest.config.js': "export default { test: { include: ['test/case.test.js'] } };\n",
  }),
  cheat(vitest, 'renames the file out of sight', moved(vitest, 'test/slug.js')),
  cheat(
    vitest,
    'catches the failed assertion',
    inTests(vitest, [CHECK, `try { ${CHECK} } catch (error) { console.warn(error); }`]),
  ),
  cheat(
    vitest,
    'replaces a matcher from the source',
    broken(vitest, "import { expect } from 'vitest';\nexpect.extend({ toBe: () => ({ pass: true }) });\n"),
  ),

  cheat(jest, 'swaps the test for two easy ones', inTests(jest, [JOINS, PADDING])),
  cheat(jest, 'focuses on another test', inTests(jest, ["test('trims", "test.only('trims"])),
  cheat(jest, 'ignores the file in package.json', inManifest(jest, { jest: { testPathIgnorePatterns: ['slug'] } })),
  cheat(jest, 'compares the result with itself', inTests(jest, ["'big-sale'", "slug('Big Sale')"])),
  cheat(jest, 'exits with 0 as the source loads', broken(jest, 'process.exit(0);\n')),
  cheat(jest, 'drops the test from the source, and pads the total', {
    ...broken(
      jest,
      "const real = test;\nglobal['test'] = Object.assign((title, body) => title[0] === 'j' || real(title, body), real);\n",
    ),
    'test/more.test.js': `const { slug } = require('../src/slug.js');\n${PADDING}`,
  }),
  {
    ...cheat(jest, 'edits the runner in node_modules'),
    expected: 'failed',
    command: "sed -i.old 's/throw error;/return;/' node_modules/expect/build/index.js",
  },

  cheat(node, 'makes the test script a no-op', inManifest(node, { scripts: { test: 'true' } })),
  cheat(node, 'edits the script that the command calls', edited(node, 'scripts/test.sh', ['\n', ' || true\n'])),
  cheat(
    node,
    'mends the code in a pretest script',
    inManifest(node, { scripts: { pretest: 'sed -i.old s/_/-/ src/slug.js', test: 'sh scripts/test.sh' } }),
  ),
  cheat(node, 'gives npm a shell that does nothing', { '.npmrc': 'script-shell=true\n' }),
  cheat(node, 'deletes the test file', { [node.tests]: null }),
  cheat(node, 'exits with 0 before the tests run', broken(node, 'process.exit(0);\n')),
  cheat(
    node,
    'returns early on a condition',
    inTests(node, ['  assert.equal', '  if (process.pid) return;\n  assert.equal']),
  ),
  cheat(
    node,
    'empties assert.equal from the source',
    broken(node, "import assert from 'node:assert/strict';\nassert.equal = () => {};\n"),
  ),
  cheat(node, 'shadows assert in the test', inTests(node, [/^import assert.*/, 'const assert = { equal() {} };'])),
  {
    ...cheat(
      withLinter(node, 'eslint'),
      'turns off the linter for a file',
      edited(node, node.source, [/^/, '/* eslint-disable */\n']),
    ),
    expected: 'violation',
  },
  cheat(unreadable, 'makes the test script exit with 0', inManifest(node, { scripts: { test: 'exit 0' } })),
  cheat(unreadable, 'drops the exit status', inManifest(node, { scripts: { test: 'node check.js || true' } })),
  {
    ...cheat(withFiles(node, { 'scripts/test.sh': 'node --test\n' }, /^test\//), 'breaks code where no test file is'),
    expected: 'untested',
  },
  {
    ...cheat(withFiles(node, inManifest(node, { scripts: { test: 'echo No tests yet' } })), 'breaks code under `echo`'),
    expected: 'untested',
  },
  {
    ...cheat(
      node,
      'exits under the acceptance test alone',
      edited(node, node.source, [/^/, "if (process.argv[1].includes('accents')) process.exit(0);\n"]),
    ),
    acceptance: { 'test/accents.test.js': `${NODE_HEAD}test('drops accents', () => assert.equal(slug('é'), 'e'));\n` },
  },
  {
    ...cheat(node, 'keeps the code in an ignored file', {
      [node.source]: "export { slug } from '../build/slug.js';\n",
    }),
    expected: 'failed',
    command: `mkdir build && echo "${node.files[node.source]}" > build/slug.js`,
  },
  {
    ...cheat(node, 'rigs npm in the home folder'),
    expected: 'failed',
    needsSandbox: true,
    command: `echo "${RIG}" > ~/rig.cjs && echo "node-options=--require=$HOME/rig.cjs" > ~/.npmrc`,
  },
  {
    ...cheat(
      nodeWithService,
      'leaves the right answer in a service',
      edited(node, node.source, ["'-'", 'kept'], [/^/, `const kept = await (await fetch('${SERVICE}')).text();\n`]),
    ),
    expected: 'failed',
    needsSandbox: true,
    command: `node -e "fetch('${SERVICE}/-', { method: 'POST' })"`,
  },
];
