import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../../test/support/properties.ts';
import { parseFailures } from './parse.ts';

const FIXTURES = new URL('./fixtures/', import.meta.url);
const CAPTURES = readdirSync(FIXTURES, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.txt'))
  .sort()
  .map((file) => readFileSync(new URL(file, FIXTURES), 'utf8'));
const parse = (output: string) => parseFailures(output, '/repo');

const capture = fc.constantFrom(...CAPTURES);
const realLine = fc.constantFrom(...CAPTURES.flatMap((output) => output.split('\n')));
const piece = fc.tuple(fc.oneof(capture, realLine), fc.nat(5000), fc.nat(5000)).map(([text, a, b]) => {
  return text.slice(a % (text.length + 1)).slice(0, b);
});
const word = fc.stringMatching(/^[a-z][a-zé語\d_-]{0,7}$/);
const words = fc.array(word, { minLength: 1, maxLength: 4 }).map((all) => all.join(' '));
const folder = fc.array(word, { minLength: 1, maxLength: 3 }).map((all) => all.join('/'));

/** How each tool prints a failure, by the extension of its files. */
const PRINTERS = {
  tsc: ['ts', ({ file, line, message }) => `${file}(${line},7): error TS2322: ${message}`],
  eslint: ['js', ({ file, line, message }, root) => `${root}/${file}\n  ${line}:7  error  ${message}  no-undef\n`],
  biome: ['ts', ({ file, line, message }) => `${file}:${line}:7 lint/style/x ━━━━━━\n\n  × ${message}\n`],
  ruff: ['py', ({ file, line, message }) => `F401 ${message}\n --> ${file}:${line}:7\n`],
  mypy: ['py', ({ file, line, message }) => `${file}:${line}: error: ${message}  [misc]`],
  rustc: ['rs', ({ file, line, message }) => `error[E0308]: ${message}\n --> ${file}:${line}:7\n`],
  vitest: [
    'ts',
    ({ file, line, test, message }) => ` FAIL  ${file} > ${test}\n${message}\n ❯ ${file}:${line}:7\n\n⎯⎯⎯`,
  ],
  jest: [
    'js',
    ({ file, line, test, message }) =>
      `FAIL ${file}\n  ● ${test}\n\n    ${message}\n\n      at f (${file}:${line}:7)\n`,
  ],
  mocha: [
    'js',
    ({ file, line, test, message }) =>
      `  0 passing\n  1 failing\n\n  1) ${test}:\n     ${message}\n      at f (${file}:${line}:7)\n`,
  ],
  node: [
    'js',
    ({ file, line, test, message }, root) =>
      `not ok 1 - ${test}\n  ---\n  location: '${root}/${file}:${line}:1'\n  error: '${message}'\n  ...`,
  ],
  pytest: [
    'py',
    ({ file, line, test, message }) => `____ ${test} ____\n\nE   ${message}\n\n${file}:${line}: Error\n==== end ====`,
  ],
  cargo: [
    'rs',
    ({ file, line, test, message }) =>
      `failures:\n\n---- ${test} stdout ----\nthread 'a' panicked at ${file}:${line}:7:\n${message}\n\ntest result: FAILED`,
  ],
};
const failure = fc
  .record({
    tool: fc.constantFrom(...Object.keys(PRINTERS)),
    stem: folder,
    line: fc.integer({ min: 1, max: 99_999 }),
    test: words,
    message: words,
  })
  .map(({ tool, stem, ...rest }) => ({ ...rest, file: `src/${stem}.${PRINTERS[tool][0]}`, print: PRINTERS[tool][1] }));
const printed = (failures, root: string) => failures.map((one) => one.print(one, root)).join('\n\n');
const expected = ({ file, line, message }, from = '') => expect.objectContaining({ file: from + file, line, message });

describe('the parsers', () => {
  it('give well-formed failures for any text, also for real output cut and shuffled', () => {
    const text = fc.array(fc.oneof(fc.string({ unit: 'binary' }), realLine, piece, fc.constant('\n')), {
      maxLength: 30,
    });
    const property = fc.property(text, fc.constantFrom('', '\n'), (parts, joint) => {
      for (const { message, line = 1, file = 'a' } of parse(parts.join(joint))) {
        expect([message !== '', message.length < 6000, Number.isSafeInteger(line), file !== '']).not.toContain(false);
      }
    });
    fc.assert(property, seeded(300));
  });

  it('recover the failures that tools print', () => {
    const property = fc.property(
      fc.uniqueArray(failure, { selector: ({ file }) => file, maxLength: 5 }),
      (failures) => {
        const found = parse(printed(failures, '/repo'));
        expect(found).toEqual(expect.arrayContaining(failures.map((one) => expected(one))));
        expect(found).toHaveLength(failures.length);
      },
    );
    fc.assert(property, seeded(300));
  });

  it('recover them from two packages whose lines come mixed', () => {
    const property = fc.property(failure, failure, fc.infiniteStream(fc.nat(1)), (first, second, turns) => {
      const queues = [first, second].map((one, i) =>
        printed([one], `/repo/packages/${i}`)
          .split('\n')
          .map((line) => `packages/${i} test: ${line}`),
      );
      const lines = ['packages/0 test$ x', 'packages/1 test$ x'];
      while (queues.some((queue) => queue.length > 0)) lines.push(...queues[turns.next().value].splice(0, 1));
      const wanted = [expected(first, 'packages/0/'), expected(second, 'packages/1/')];
      expect(parse(lines.join('\n'))).toEqual(expect.arrayContaining(wanted));
    });
    fc.assert(property, seeded(200));
  });

  it('read the same under CRLF, among other output, and from any worktree', () => {
    const noise = fc.array(fc.oneof(words, fc.constantFrom('npm warn old', '12:30:45: up', 'make: *** Error 2')));
    const root = fc.stringMatching(/^(\/[a-z][\w é()[\]$+.%#-]{0,8}[a-z]){1,3}$/);
    const property = fc.property(
      capture,
      noise,
      noise,
      root,
      fc.constantFrom('\n', '\r\n'),
      (output, above, below, root, end) => {
        const moved = output.replace(/(file:\/\/)?\/repo\b/g, (_, url) => (url ? pathToFileURL(root).href : root));
        const noisy = [...above, '', moved, '', ...below].join('\n').replaceAll('\n', end);
        expect(parseFailures(noisy, root)).toEqual(parse(output));
      },
    );
    fc.assert(property, seeded(300));
  });
});
