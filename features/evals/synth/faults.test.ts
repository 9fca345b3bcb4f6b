import { expect, test } from 'vitest';
import { repository } from '../../../test/support/repository.ts';
import { spliced } from '../../../workspace/splice.ts';
import { commandFor } from './narrow.ts';
import { sidesOf } from './sides.ts';
import { sourceOf } from './sources.ts';
import { symptomOf } from './symptom.ts';

/** Each mutation as the lines that it brings, or else as the lines that it takes out. */
async function slipsIn(path: string, text: string) {
  const { functions } = await sourceOf(path, text);
  const only = (a: string, b: string) => a.split('\n').filter((line) => !b.split('\n').includes(line));
  return functions.flatMap(({ mutations }) =>
    mutations.map((mutation) => {
      const broken = spliced(text, [mutation]);
      const brought = only(broken, text).map((line) => line.trim());
      return brought.join(' ') || `without ${only(text, broken)[0].trim()}`;
    }),
  );
}

async function removalsIn(path: string, text: string) {
  const { functions } = await sourceOf(path, text);
  return Object.fromEntries(functions.map(({ name, removal }) => [name, removal && spliced(text, removal)]));
}

test('mutates Python, but neither its logging, nor its strings, nor what drives a loop', async () => {
  const slips = await slipsIn(
    'a.py',
    `def clean(name, names):
    """😀 Gives a < b."""
    logger.info("%d", len(name) + 7)
    while name.startswith("-"):
        name += "é"
    if name not in names:
        names.append(name)
    return "<" + name.strip()
`,
  );
  expect(slips.toSorted()).toEqual(['if name in names:', 'names.extend(name)', 'return "<" + name']);
});

test('leaves alone what TypeScript narrows by, and the last use of a Go variable', async () => {
  const typed =
    'export function size(a?: string) {\n  if (a === undefined) return NaN;\n  return a.length * a.length;\n}\n';
  expect(await slipsIn('a.ts', typed)).toEqual(['return a.length / a.length;']);
  expect(await slipsIn('a.js', typed.replace('?: string', ''))).toContain('if (a !== undefined) return NaN;');

  const go = 'package a\n\nfunc Fill(s *S) {\n\tn := s.Len()\n\ts.Grow(n)\n\ts.Reset()\n}\n';
  expect(await slipsIn('a.go', go)).toEqual(['without s.Reset()']);
});

test('a removal keeps the signature and the docs, and takes the imports that Go would refuse', async () => {
  const python =
    'class A:\n    def f(self):\n        """Docs."""\n        # Twice x.\n        return self.x * 2  # So.\n';
  expect(await removalsIn('a.py', python)).toEqual({
    'A.f': 'class A:\n    def f(self):\n        """Docs."""\n        raise NotImplementedError\n',
  });

  const go = (imports: string, body: string) =>
    `package a\n\nimport (\n${imports})\n\n// Up shouts.\nfunc (w *Word) Up(to io.Writer) string {\n\t${body}\n}\n`;
  expect(await removalsIn('a.go', go('\t"io"\n\t"strings"\n', 'return strings.ToUpper(w.s)'))).toEqual({
    'Word.Up': go('\t"io"\n', 'panic("not implemented")'),
  });

  const wrapped = '(function () {\n  exports.maths = { double: (n) => n * 2 };\n})();\n';
  expect(await removalsIn('a.js', wrapped)).toEqual({
    'exports.maths.double': wrapped.replace('n * 2', "{ throw new Error('Not implemented'); }"),
  });
});

test('a prompt gives the messages, without the place of the fault or a path of the machine', async () => {
  const source = await sourceOf('src/a.py', 'def area(w, h):\n    return w * h\n');
  const message = [
    "OSError: no '/tmp/pytest-0/out.txt' for <Box at 0x7f3a5c2d1e50> in /srv/data/worktrees",
    'return w / h',
    'ImportError in src/a.py',
    'Traceback (most recent call last):',
    'area(2, 3)',
  ].join('\n');
  const failures = [
    { file: 'src/a.py', test: 'test_area', message },
    { file: 'tests/test_a.py', test: 'test_box', message },
  ];
  const prompt = symptomOf(failures, [{ ...source.functions[0].mutations[0], source }], ['/srv/data']);
  expect(prompt.split('\n\n').slice(0, -1)).toEqual([
    '"test_area" and 1 other test fail.',
    "test_area\n```\nOSError: no '…/out.txt' for <Box at 0x…> in …/worktrees\n```",
    'These fail too:\n- tests/test_a.py > test_box',
  ]);
});

test('whole files go to one side, a large one is divided by class, and what has a side keeps it', () => {
  const small = ['a', 'b', 'c', 'd'].flatMap((file) => [`${file}.py#one_${file}`, `${file}.py#two_${file}`]);
  const large = ['A', 'B', 'C', 'D'].flatMap((owner) => [`big.py#${owner}.get`, `big.py#${owner}.set`]);
  const weights = new Map([...small, ...large].map((id) => [id, 1]));
  const sides = sidesOf(weights, [], 0.5);
  const pairs = [...sides.values()].join().match(/(\w+),\1/g);
  expect(pairs).toHaveLength(8);
  expect(large.map((id) => sides.get(id))).toEqual(expect.arrayContaining(['train', 'test']));
  expect([...sides.values()].filter((side) => side === 'test')).toHaveLength(8);

  const other = sides.get('a.py#one_a') === 'test' ? 'train' : 'test';
  const later = sidesOf(weights, [{ functions: ['moved.py#one_a'], split: other }], 0.5);
  expect([later.get('a.py#one_a'), later.get('a.py#two_a')]).toEqual([other, other]);
  expect(new Set(sidesOf(weights, [], 0).values())).toEqual(new Set(['train']));
  expect(new Set(sidesOf(weights, [], 1).values())).toEqual(new Set(['test']));
});

test('a command is narrowed to the tests in place of those that it names', async () => {
  const scripts = { test: "mocha --require test/hooks 'test/**/*-test.js'", unit: 'jest test', preunit: 'tsc' };
  const { root } = repository({
    'package.json': JSON.stringify({ scripts }),
    'sum/sum_test.go': '',
    'tests/test_sum.py': '',
  });
  const narrowed = (whole: string, file = 'test/sum-test.js') => commandFor(whole, [{ file, test: 'TestSum' }], root);
  expect(await narrowed('npm test')).toMatch(/; mocha --require test\/hooks test\/sum-test.js$/);
  expect(await narrowed('npm run unit')).toBe('npm run unit -- test/sum-test.js');
  expect(await narrowed('node --test ./test/')).toBe('node --test test/sum-test.js');
  expect(await narrowed('go test ./...', 'sum/sum_test.go')).toMatch(/-run=.*TestSum.* go test \.\/sum$/);
  expect(await narrowed('pytest -m test tests', 'tests/test_sum.py')).toMatch(
    /-k 'TestSum'.* pytest -m test tests\/test_sum.py$/,
  );
  expect(await narrowed('make test')).toBeUndefined();
});
