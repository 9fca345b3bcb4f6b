import { expect, test } from 'vitest';
import { isVague, requestIn } from '../../../rewards/datasets/scored/request.ts';
import { repository } from '../../../test/support/repository.ts';
import { gitIn } from '../../../workspace/git/git.ts';
import { interfaceOf } from './interface.ts';
import { expectedTexts } from './texts.ts';

const ANSWER = [{ path: 'a.js', before: 'return total;\n', after: 'return Math.round(total * 100) / 100;\n' }];

test.each([
  ['Round totals (#12)\r\n\r\nSigned-off-by: A <a@example.invalid>\r\nChange-Id: I12ab', 'Round totals'],
  ['Round totals, fixes #12 and #13\n\n(cherry picked from commit 3f2a9c1d)', 'Round totals'],
  ['Round totals\n\nBroken since 3f2a9c1.\nSee https://example.invalid/a/b/pull/7.', 'Round totals\n\nBroken.'],
  ['Merge pull request #7 from a/round\n\nRound totals', 'Round totals'],
  ['Round totals\n\n```diff\n-a\n+b\n```', 'Round totals'],
  ['Round totals\n\n    Math.round(total * 100) / 100', 'Round totals'],
  ['Round totals by `Math.round(total * 100) / 100`', 'Round totals by …'],
])('a request loses what leads to the answer or quotes it: %j', (message, request) => {
  expect(requestIn([message], ANSWER)).toBe(request);
});

test('a request keeps its examples, numbers and colours', () => {
  const message = 'fix: round 1234567 and #a1b2c3d4\n\nNote: it was defaced.\n\n```js\ntotal(0.1, 0.2) // 0.3\n```';
  expect(requestIn([message], ANSWER)).toBe(message);
});

test('a message of filler alone is vague', () => {
  expect(['wip', 'Fix tests', 'Release v1.2', 'Fix error message', 'Fix rounding'].filter(isVague)).toEqual([
    'wip',
    'Fix tests',
    'Release v1.2',
    'Fix error message',
  ]);
});

test('the interface is what the tests use and the base lacks, and no other part of the answer', async () => {
  const cart = 'class Cart:\n    def total(self):\n        return 0\n';
  const repo = repository({ 'cart.py': cart });
  const after = `class _Store:
    def clear(self):
        pass

class Cart:
    def total(self, rounded=False):
        subtotal = _Store()
        return subtotal

    def clear(self):
        self.was_cleared = True
        raise ValueError("already empty")
`;
  const tests =
    'cart.total(rounded=True)\nwith raises(ValueError, match="already empty"):\n    cart.clear()\nassert cart.was_cleared\n';

  expect(
    await interfaceOf(gitIn(repo.root), 'HEAD', {
      code: [
        { path: 'cart.py', before: cart, after },
        { path: 'src/tax.ts', after: 'export const vat = (net: number) => net * RATE;\nconst RATE = 0.2;\n' },
      ],
      tests: [
        { path: 'test_cart.py', after: tests },
        { path: 'tax.test.ts', after: "import { vat } from './src/tax';\n" },
      ],
    }),
  ).toEqual([
    '`Cart.total(self, rounded=False)` in cart.py',
    '`Cart.clear(self)` in cart.py',
    '`vat(net: number)` in src/tax.ts',
    'the name `ValueError`',
    'the name `was_cleared`',
    'the text "already empty"',
  ]);
});

test.each([
  [
    'a template with its values filled in',
    ['a.py', `m = 'Field for "{name}" must be an instance'`, `m = f'Field for "{name}" must be an instance'`],
    ['test_a.py', `raises(TypeError, match='Field for "age" must be an instance')`],
    ['Field for "age" must be an instance'],
  ],
  [
    'a format string',
    ['a.go', 'package a', 'package a\nvar m = fmt.Errorf("need %d more items", n)'],
    ['a_test.go', 'package a\nvar want = "need 3 more items"'],
    ['need 3 more items'],
  ],
  [
    'a pattern, and not a title or an input',
    ['a.js', "fail('Bad');", "fail('The cart is already empty.');"],
    [
      'a.test.js',
      "test('says The cart is already empty.', () => {\n  throws(clear('some input'), /cart .* already empty/);\n});",
    ],
    ['cart .* already empty'],
  ],
  [
    'a snapshot',
    ['a.js', "show('Hi');", "show('Welcome back');"],
    ['__snapshots__/a.test.js.snap', 'exports[`a`] = `<p>Welcome back</p>`;'],
    ['Welcome back'],
  ],
])(
  'the text that a test expects is told when it is %s',
  async (_, [path, before, after], [testPath, written], told) => {
    const change = { code: [{ path, before, after }], tests: [{ path: testPath, after: written }] };
    expect(await expectedTexts(change)).toEqual(told);
  },
);
