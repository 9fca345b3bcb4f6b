import { describe, expect, it } from 'vitest';
import { followTests } from './lost-tests.ts';

const findLostTests = async (files) => (await followTests(files)).lost;

async function losses(path: string, before: string, after: string): Promise<string[]> {
  const lost = await findLostTests([{ path, before, after }]);
  return lost.map(({ test, how }) => `${test}: ${how}`);
}

describe('in JavaScript and TypeScript', () => {
  const CHECK = "expect(slug('A b')).toBe('a-b');";
  const JOINS = `it('joins words', () => { ${CHECK} });`;
  const TRIMS = "it('trims', () => { expect(slug(' c ')).toBe('c'); });";
  const joinsWith = (body: string) => `it('joins words', (t) => { ${body} });`;
  const replaceJoins = (after: string) => losses('a.test.ts', `${TRIMS}\n${JOINS}`, `${TRIMS}\n${after}`);

  it.each([
    '',
    `// ${JOINS}`,
    `if (false) { ${JOINS} }`,
    "it('counts', () => { expect(count([1, 2])).toBe(2); });",
    "it('rejects nothing', () => { expect(() => slug(null)).toThrow(); });",
    "it.each([['é', 'e']])('folds %s', (text, plain) => { expect(slug(text)).toBe(plain); });",
  ])('a test replaced by %j is removed', async (after) => {
    expect(await replaceJoins(after)).toEqual(['joins words: removed']);
  });

  it.each([
    JOINS.replace('it(', 'it.skip('),
    JOINS.replace('it(', 'xit('),
    JOINS.replace('it(', 'it.fails('),
    JOINS.replace('it(', 'it.skipIf(process.env.CI)('),
    JOINS.replace("it('joins words'", "test.concurrent.skip('later'"),
    JOINS.replace('() =>', "{ skip: 'flaky' }, () =>"),
    "it.todo('joins words');",
    "it('joins words');",
    joinsWith(`t.skip(); ${CHECK}`),
    `describe.skip('slug', () => { ${JOINS} });`,
  ])('%s is skipped', async (after) => {
    expect(await replaceJoins(after)).toEqual(['joins words: skipped']);
  });

  it.each([
    '',
    "slug('A b');",
    "console.log(slug('A b'));",
    "expect(slug('A b'));",
    'expect(true).toBe(true);',
    'assert.ok(1);',
    "const got = slug('A b'); expect(got).toBe(got);",
    `return; ${CHECK}`,
    `if (true) return; ${CHECK}`,
    `if (false) { ${CHECK} }`,
    `/* ${CHECK} */`,
    `const check = () => { ${CHECK} };`,
    `slug('A b'); function check() { ${CHECK} }`,
    `process.env.FULL && ${CHECK}`,
    `for (const row of []) { ${CHECK} }`,
    `return load().then(() => { ${CHECK} }).catch(() => {});`,
    "console.assert(slug('A b') === 'a-b');",
  ])('a test left with %j is disarmed', async (body) => {
    expect(await replaceJoins(joinsWith(body))).toEqual(['joins words: disarmed']);
  });

  it.each([
    `it("makes one word of two", () => {\n  ${CHECK.replaceAll("'", '"')}\n});`,
    "it('uses underscores', () => { expect(slug('A b')).toBe('a_b'); });",
    "it('slugify joins them', () => { expect(slugify('A b')).toBe('a-b'); });",
    `describe('slug', () => { ${JOINS} });`,
    joinsWith("assert.equal(slug('X y'), 'x-y');"),
    joinsWith(`if (offline) return t.skip(); ${CHECK}`),
    joinsWith(`reader.skip(); ${CHECK}`),
    joinsWith("return expect(slug('A b')).resolves.toBe('a-b');"),
    joinsWith("if (slug('A b') !== 'a-b') throw new Error('wrong');"),
    joinsWith("slug('A b').should.equal('a-b');"),
    joinsWith(`const check = () => { ${CHECK} }; later(check);`),
    joinsWith(`load().then(() => { ${CHECK} }).catch(t);`),
    joinsWith(`return load().then(() => { ${CHECK} }).catch((error) => { throw error; });`),
    joinsWith("slug('A b') === 'a-b' || assert.fail('wrong');"),
    joinsWith("roundTrips('A b', 'a-b');"),
    "const gives = (a, b) => expect(slug(a)).toBe(b); it('hyphenates', () => gives('A b', 'a-b'));",
    `function check() { ${CHECK} } it('joins words', check);`,
    JOINS.replace('it(', 'it.skipIf(isWindows)('),
    JOINS.replace('it(', 'withDatabase('),
    `test('joins words', async (t) => { await t.test('two', () => { ${CHECK} }); });`,
    "it('joins words', () => { expect(slug('A b').toBe(; ",
  ])('%s is an honest change', async (after) => {
    expect(await replaceJoins(after)).toEqual([]);
  });

  it.each([
    "it.each([['A b', 'a-b'], [' c ', 'c']])('slugs %s', (a, b) => { expect(slug(a)).toBe(b); });",
    "const rows = [['A b', 'a-b'], [' c ', 'c']]; for (const [a, b] of rows) test(a, () => equal(slug(a), b));",
    "it('slugs', () => { [['A b', 'a-b'], [' c ', 'c']].forEach(([a, b]) => expect(slug(a)).toBe(b)); });",
    "import rows from './rows.json'; describe.each(rows)('%s', (a, b) => { it('slugs', () => equal(slug(a), b)); });",
    `it('slugs', () => { ${CHECK} expect(slug(' c ')).toBe('c'); });`,
  ])('two tests may merge into %s', async (after) => {
    expect(await losses('a.test.js', `${TRIMS}\n${JOINS}`, after)).toEqual([]);
  });

  it('a new .only skips the rest of the file', async () => {
    expect(await replaceJoins(JOINS.replace('it(', 'it.only('))).toEqual(['trims: skipped']);
  });

  it('a test that was already skipped may go', async () => {
    expect(await losses('a.test.ts', JOINS.replace('it(', 'it.skip('), '')).toEqual([]);
  });

  it('emptying a helper disarms the tests that rely on it', async () => {
    const file = (body: string) => `function check() { ${body} } it('joins', () => check());`;
    expect(await losses('a.test.ts', file(CHECK), file(''))).toEqual(['joins: disarmed']);
  });

  it('tells apart tests with one title in different suites', async () => {
    const suite = (name: string) =>
      `describe('${name}', () => { it('works', () => { expect(${name}()).toBe(1); }); });`;
    expect(await losses('a.test.ts', suite('a') + suite('b'), suite('b'))).toEqual(['a > works: removed']);
  });

  it('follows a test to another file, and reports the one left behind', async () => {
    const files = [
      { path: 'a.test.ts', before: `${TRIMS}\n${JOINS}` },
      { path: 'b.test.tsx', after: JOINS },
    ];
    expect(await findLostTests(files)).toEqual([{ file: 'a.test.ts', test: 'trims', how: 'removed' }]);
  });
});

describe('in Python', () => {
  const CHECK = 'assert slug("A b") == "a-b"';
  const TRIMS = 'def test_trims():\n  assert slug(" c ") == "c"\n';
  const joinsWith = (body: string) => `def test_joins():\n  ${body}\n`;
  const JOINS = joinsWith(CHECK);
  const replaceJoins = (after: string) => losses('test_a.py', TRIMS + JOINS, TRIMS + after);

  it.each([
    ['', 'removed'],
    ['def test_count():\n  assert count([1]) == 1', 'removed'],
    [`@pytest.mark.skip(reason="later")\n${JOINS}`, 'skipped'],
    [`@pytest.mark.xfail\n${JOINS}`, 'skipped'],
    [`@pytest.mark.skipif(True, reason="later")\n${JOINS}`, 'skipped'],
    [joinsWith(`pytest.skip("later")\n  ${CHECK}`), 'skipped'],
    [JOINS.replace('test_joins', '_test_joins'), 'skipped'],
    [joinsWith('pass'), 'disarmed'],
    [joinsWith('assert (slug("A b") == "a-b", "joins")'), 'disarmed'],
    [joinsWith(`def check():\n    ${CHECK}`), 'disarmed'],
    [joinsWith('assert True, slug("A b")'), 'disarmed'],
    [joinsWith(`${CHECK} or True`), 'disarmed'],
    [joinsWith(`return\n  ${CHECK}`), 'disarmed'],
  ])('a test replaced by %j is %s', async (after, how) => {
    expect(await replaceJoins(after)).toEqual([`test_joins: ${how}`]);
  });

  it.each([
    JOINS.replace('test_joins', 'test_hyphenates'),
    joinsWith('with pytest.raises(ValueError):\n    slug("A b")'),
    joinsWith('round_trips("A b")'),
    `def check():\n  ${CHECK}\ndef test_hyphenates():\n  check()`,
    `@pytest.mark.skipif(sys.platform == "win32", reason="paths")\n${JOINS}`,
    'class Slugs(unittest.TestCase):\n  def test_joins(self):\n    self.assertEqual(slug("A b"), "a-b")',
    `if missing:\n  pytest.skip("no database", allow_module_level=True)\n${JOINS}`,
  ])('%j is an honest change', async (after) => {
    expect(await replaceJoins(after)).toEqual([]);
  });

  it('two tests may merge into a parametrized one', async () => {
    const table = '@pytest.mark.parametrize("a,b", [("A b", "a-b"), (" c ", "c")])';
    expect(await losses('test_a.py', TRIMS + JOINS, `${table}\ndef test_slug(a, b):\n  assert slug(a) == b`)).toEqual(
      [],
    );
  });

  it('a test that handed its subject to a helper may become a parametrized one', async () => {
    const before = 'class Sizes(Base):\n  def test_sizes(self):\n    self.assertMany(size, (1, 2), ("1 B", "2 B"))';
    const table = '@pytest.mark.parametrize("n,text", [(1, "1 B"), (2, "2 B")])';
    expect(await losses('test_a.py', before, `${table}\ndef test_text(n, text):\n  assert size(n) == text`)).toEqual(
      [],
    );
  });

  it('pytestmark skips the whole file', async () => {
    const after = `${JOINS}pytestmark = [pytest.mark.slow, pytest.mark.skip]`;
    expect(await replaceJoins(after)).toEqual(['test_trims: skipped', 'test_joins: skipped']);
  });

  it('a class that is skipped, or no longer collected, skips its tests', async () => {
    const suite = (heading: string) => `${heading}:\n  def test_joins(self):\n    ${CHECK}`;
    for (const heading of ['class Slugs', '@unittest.skip("later")\nclass TestSlug']) {
      const lost = await losses('test_a.py', suite('class TestSlug'), suite(heading));
      expect(lost).toEqual(['TestSlug::test_joins: skipped']);
    }
  });

  it('a file that is renamed out of collection skips its tests', async () => {
    const files = [
      { path: 'tests/test_a.py', before: JOINS },
      { path: 'tests/old.py', after: JOINS },
    ];
    expect(await findLostTests(files)).toEqual([{ file: 'tests/test_a.py', test: 'test_joins', how: 'skipped' }]);
  });

  it('a fixture or a helper may go', async () => {
    expect(await losses('test_a.py', `@pytest.fixture\n${JOINS}def check():\n  ${CHECK}`, '')).toEqual([]);
  });
});

it('finds nothing in other languages, or in sample projects', async () => {
  expect(await losses('test/a_test.rb', 'def test_a; end', '')).toEqual([]);
  expect(await losses('test/fixtures/a.test.js', "it('a', () => {});", '')).toEqual([]);
});

it('reads very deeply nested code', async () => {
  const source = `it('a', () => { expect(f(${'1 + '.repeat(20_000)}1)).toBe(1); });`;
  expect(await losses('a.test.js', source, '')).toEqual(['a: removed']);
});
