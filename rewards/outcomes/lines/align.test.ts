import { expect, test } from 'vitest';
import { align } from './align.ts';
import { toText } from './text.ts';

function lostFrom(before, after, path = 'a.ts') {
  const [old, now] = [before, after].map((content) => toText({ path, blob: '' }, content));
  return align(old, now)
    .gone(old)
    .map(({ row }) => row + 1);
}

test.each([
  ['quotes and semicolons', "say('it\\'s')\nlet a = { 'b': 1 }", 'say("it\'s");\r\nlet a = { b: 1 };'],
  ['a split call', 'send(to, body)', 'send(\n\tto,\n\tbody,\n);'],
  ['a joined call', 'send(\n  to,\n  body,\n)', 'send(to, body)'],
  ['grouping parentheses', 'const f = x => a && b || c', 'const f = (x) => (a && b) || c;'],
  ['a union', 'type A = B | C', 'type A =\n  | B\n  | C;'],
  ['numbers', 'mix(.50, 0XFF)', 'mix(0.5, 0xff)'],
  ['a rewrapped comment', '// one two\n// three', '// one\n// two three'],
  ['sorted imports', 'import (\n"os"\n"fmt"\n)', 'import (\n\t"fmt"\n\t"os"\n)'],
  [
    'swapped functions',
    '/**\n * a\n */\na() {\n}\n\n/**\n * b\n */\nb() {\n}',
    '/**\n * b\n */\nb() {\n}\n\n/**\n * a\n */\na() {\n}',
  ],
])('%s lose no line', (_, before, after) => {
  expect(lostFrom(before, after)).toEqual([]);
});

test.each([
  ['save(a)', 'await save(a)'],
  ['return total', 'return total + 1'],
  ['x = a * (b + c)', 'x = a * b + c'],
  ['limit = 1', 'limit = "1"'],
  ['audit(user)', '// audit(user)'],
])('"%s" is lost when it becomes "%s"', (before, after) => {
  expect(lostFrom(`open()\n${before}\nclose()`, `open()\n${after}\nclose()`)).toEqual([2]);
});

test("a removed function takes its own closing brace, and not its edited neighbour's", () => {
  expect(lostFrom('a() {\n  x()\n}\nb() {\n  y()\n}\nc() {\n}', 'a() {\n  z()\n}\nc() {\n}')).toEqual([2, 4, 5, 6]);
});
