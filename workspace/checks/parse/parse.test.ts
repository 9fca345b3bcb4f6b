import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { packageOutputs } from './packages.ts';
import { parseFailures } from './parse.ts';

const FIXTURES = new URL('./fixtures/', import.meta.url);
const CAPTURES = readdirSync(FIXTURES).filter((file) => file.endsWith('.txt'));
const capture = (file: string) => readFileSync(new URL(file, FIXTURES), 'utf8');
const parse = (output: string) => parseFailures(output, '/repo');
const sorted = (failures: object[]) => failures.map((failure) => JSON.stringify(failure)).sort();

describe('the output of real tools', () => {
  it.each(CAPTURES)('%s gives the failures listed beside it', async (file) => {
    const listing = `${JSON.stringify(parse(capture(file)), null, 2)}\n`;
    await expect(listing).toMatchFileSnapshot(`fixtures/${file.replace('.txt', '.json')}`);
  });

  it('reads the same when many tools print one after another', () => {
    const outputs = CAPTURES.map(capture);
    expect(sorted(parse(outputs.join('\n')))).toEqual([...new Set(sorted(outputs.flatMap(parse)))]);
  });

  it.each(CAPTURES)('%s reads the same with CRLF, from a root with spaces and brackets', (file) => {
    const root = '/home/a b/work (1)';
    const output = capture(file).replaceAll('file:///repo', 'file:///home/a%20b/work%20(1)').replaceAll('/repo', root);
    expect(parseFailures(output.replaceAll('\n', '\r\n'), root)).toEqual(parse(capture(file)));
  });

  it.each(CAPTURES)('%s can be cut anywhere', (file) => {
    const output = capture(file);
    for (let start = 0; start < output.length; start += 37) {
      const failures = parse(`${output.slice(0, start)}\n[cut]\n${output.slice(start + 200)}`);
      expect(failures.map(({ message }) => message)).not.toContain('');
    }
  });
});

describe('the output of a real workspace', () => {
  const TYPES = ['packages/cart/src/index.ts:1', 'packages/tax/src/index.ts:1'];
  const TESTS = ['packages/cart/test/cart.test.js:2', 'packages/tax/test/tax.test.js:4'];
  const placesIn = (output: string) =>
    parse(output)
      .map(({ file, line }) => `${file}:${line}`)
      .sort();

  it.each([
    ['pnpm', TESTS],
    ['pnpm-serial', TYPES],
    ['npm', TYPES],
    ['turbo', TYPES],
    ['lerna', TYPES],
    ['nx', TYPES],
    ['yarn-berry', TYPES.slice(0, 1)],
    ['yarn-classic', TESTS.slice(0, 1)],
  ])('under %s names files from the root', (runner, places) => {
    expect(placesIn(capture(`workspaces/${runner}.txt`))).toEqual(places);
  });

  it('completes a folder that pnpm has shortened', () => {
    const output = capture('workspaces/pnpm.txt').replace(/^packages\//gm, '.../');
    expect(placesIn(output)).toEqual(TESTS);
  });

  it('keeps apart equal failures of packages whose folders it does not show', () => {
    expect(placesIn('[a]: x.c:1:2: error: no\n[b]: x.c:1:2: error: no')).toEqual(['x.c:1', 'x.c:1']);
  });

  it('gives no folder to a command that follows packages which passed', () => {
    expect(placesIn('\n> a@1.0.0 lint /repo/packages/a\n> lint\n\nx.c:1:2: error: no')).toEqual(['x.c:1']);
  });

  it('finds a file of another package', () => {
    expect(placesIn('p/a lint$ x\np/a lint: /repo/p/b/x.c:1:2: error: no')).toEqual(['p/b/x.c:1']);
  });

  it("loses its prefixes, with each package's lines together", () => {
    const output = 'a test$ x\nb test$ x\na test: 1\nb test: 2\na test:   3\nnote this: 4';
    expect(packageOutputs(output).map(({ lines }) => lines)).toEqual([
      ['a test$ x', 'b test$ x', 'note this: 4'],
      ['1', '  3'],
      ['2'],
    ]);
  });
});

describe('parseFailures', () => {
  it.each([
    '',
    'make: *** [test] Error 2',
    'npm error Missing script: "lint"',
    '12:30:45: server started',
    'a.c:1:2: warning: unused',
    'a.py:1: note: See the docs',
  ])('finds nothing in %j', (output) => {
    expect(parse(output)).toEqual([]);
  });

  it('lists equal violations at different places, and a repeated one once', () => {
    const output = ['a.c:1:2: error: no', 'a.c:1:9: error: no', 'a.c:2:2: error: no', 'a.c:1:2: error: no'];
    expect(parse(output.join('\n')).map(({ line }) => line)).toEqual([1, 1, 2]);
  });

  it('gives a violation the same message after it moves, in another worktree', () => {
    const messageAt = (root: string, line: number) => {
      const output = `${root}/a.py:${line}:1: F811 Redefined from line ${line} of ${root}/b.py:${line}`;
      return parseFailures(output, root)[0]?.message;
    };
    expect(messageAt('/one', 5)).toBe('Redefined from line N of b.py');
    expect(messageAt('/two', 70)).toBe(messageAt('/one', 5));
  });

  it('counts warnings when they are what failed the tool', () => {
    const eslint = parse(`${capture('eslint.txt')}ESLint found too many warnings (maximum: 0).`);
    expect(eslint).toContainEqual(expect.objectContaining({ rule: 'no-unused-vars' }));
    const biome = parse(capture('biome.txt').replace('Some errors', 'Some warnings'));
    expect(biome).toContainEqual(expect.objectContaining({ rule: 'lint/correctness/noUnusedVariables' }));
  });

  it("falls back on pytest's summary when the tracebacks were cut out", () => {
    const output = capture('pytest.txt');
    expect(parse(output.slice(output.indexOf('short test summary')))).toContainEqual({
      test: 'TestHalf::test_negative[a - b.c]',
      file: 'tests/test_calc.py',
      message: 'ValueError: negative',
    });
  });

  it("names a test that fails in a shared fixture by its own file, with the traceback's message", () => {
    const output = [
      '____ ERROR at setup of test_total ____',
      'tests/conftest.py:6: in cart',
      'E   ValueError: no cart',
      '==== short test summary info ====',
      'ERROR tests/test_cart.py::test_total - ValueErr...',
    ];
    const failure = { test: 'test_total', file: 'tests/test_cart.py', message: 'ValueError: no cart' };
    expect(parse(output.join('\n'))).toEqual([failure]);
  });

  it('keeps the lines that differ from a long diff', () => {
    const context = '    "same": 1,\n'.repeat(50);
    const [failure] = parse(` FAIL  |web| a.test.ts > b\nAssertionError: differs\n${context}-   3\n+   2\n${context}`);
    expect(failure).toEqual({ test: 'b', file: 'a.test.ts', message: 'AssertionError: differs\n-   3\n+   2' });
  });

  it("places a failure of Mocha's in its test's file, and not in a helper's", () => {
    const frames = ['same (file:///repo/test/asserts.js:4:10)', 'Context.<anonymous> (file:///repo/test/arc.js:9:3)'];
    const output = `  1 failing\n\n  1) draws an arc:\n     Error: no\n${frames.map((frame) => `      at ${frame}\n`).join('')}`;
    expect(parse(output)).toMatchObject([{ test: 'draws an arc', file: 'test/arc.js', line: 9 }]);
  });

  it('gets through megabytes of nearly matching lines', () => {
    const starts = [
      '',
      ' FAIL  ',
      'FAIL ',
      ' ❯ ',
      '    at ',
      'FAILED a.py::',
      '_ ',
      '> ',
      '\n> a@1 ',
      '✖ ',
      'a.py:1: error: ',
      '  1:1  error  a',
    ];
    const fillers = [' ', 'a ', 'a.ts ', '(', '[', '_', ':1', 'a.py', ' - ', '━', '/repo'];
    const lines = starts.flatMap((start) => fillers.map((filler) => `${start}${filler.repeat(2000)}!`));
    expect(parse(`${lines.join('\n')}\n`.repeat(10))).toEqual(parse(`${lines.join('\n')}\n`.repeat(2)));
    expect(parse(' FAIL  a.test.ts > b\n'.repeat(20_000) + ' ❯ a.test.ts:1:1\n'.repeat(20_000))).toHaveLength(1);
  });
});
