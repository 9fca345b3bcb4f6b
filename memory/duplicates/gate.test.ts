import { describe, expect, test } from 'vitest';
import { chunked, pairsOf, queryParser, remembered } from '../../test/support/code.ts';

const BASE = { 'src/list.ts': chunked(), 'src/url.ts': queryParser() };
const inClass = (name, method) => `export class ${name} {\n${method.replace('export function ', '')}}\n`;

describe('what counts', () => {
  test.each([
    ['a copy in a new file', { 'src/a.ts': chunked('batch') }, ['batch=chunk']],
    ['a copy in the same file, above its original', { 'src/list.ts': chunked('batch') + chunked() }, ['batch=chunk']],
    ['a copy of a whole file', { 'src/a.ts': chunked() }, ['chunk=chunk']],
    ['a method', { 'src/a.tsx': inClass('Pager', chunked('pages')) }, ['pages=chunk']],
    ['a function edited into a copy', { 'src/url.ts': chunked('parseQuery') }, ['parseQuery=chunk']],
    [
      'two copies, each against the old original',
      { 'src/a.ts': chunked('a'), 'src/b.ts': chunked('b') },
      ['a=chunk', 'b=chunk'],
    ],
    [
      'a move that leaves a second copy',
      { 'src/list.ts': null, 'src/a.ts': chunked('a'), 'src/z.ts': chunked() },
      ['a=chunk'],
    ],
    [
      'a file saved with a BOM and CRLF',
      { 'src/A.TS': `\uFEFF${chunked('batch').replaceAll('\n', '\r\n')}` },
      ['batch=chunk'],
    ],
    ['a file saved as UTF-16', { 'src/a.ts': Buffer.from(`\uFEFF${chunked('batch')}`, 'utf16le') }, ['batch=chunk']],
    [
      'a copy at the end of a huge file',
      { 'src/a.ts': `${'// filler\n'.repeat(150_000)}${chunked('batch')}` },
      ['batch=chunk'],
    ],
  ])('%s', async (_, changes, pairs) => {
    expect(pairsOf(await (await remembered(BASE)).review(changes))).toEqual(pairs);
  });

  test('two alike functions of one change are one finding', async () => {
    const { review } = await remembered({ 'src/url.ts': queryParser() });
    expect(pairsOf(await review({ 'src/a.ts': chunked('a'), 'src/b.ts': chunked('b') }))).toEqual(['b=a']);
  });

  test('a copied function is one finding, with the functions inside it', async () => {
    const outer = (name) =>
      `export function ${name}(rows) {\n${chunked('inner').replace('export ', '')}return inner(rows, 2).map(String);\n}\n`;
    const { review } = await remembered({ 'src/a.ts': outer('a') });
    expect(pairsOf(await review({ 'src/b.ts': outer('b') }))).toEqual(['b=a']);
  });

  test('a helper that reached the base after the change left it', async () => {
    const { repo, open } = await remembered({ 'src/url.ts': queryParser() });
    const from = repo.git('rev-parse', 'HEAD');
    const base = repo.commit({ 'src/list.ts': chunked() });
    repo.git('checkout', '--quiet', from);
    const to = repo.commit({ 'src/a.ts': chunked('batch') });
    expect(pairsOf(await (await open()).review({ from, to, base }))).toEqual(['batch=chunk']);
  });
});

describe('when the base has moved, in a file that the change touches too', () => {
  async function reviewAcross(atStart, onBase, onBranch) {
    const { repo, open } = await remembered({ 'u.ts': atStart });
    const from = repo.git('rev-parse', 'HEAD');
    const base = repo.commit({ 'u.ts': onBase });
    repo.git('checkout', '--quiet', from);
    return (await open()).review({ from, base, to: repo.commit(onBranch) });
  }

  test('a helper that it added is an original', async () => {
    const findings = await reviewAcross(queryParser(), chunked('theirs') + queryParser(), {
      'u.ts': chunked('mine') + queryParser(),
    });
    expect(findings.duplicates).toMatchObject([
      { symbol: 'mine', original: { symbol: 'theirs' }, originalIn: expect.any(String) },
    ]);
  });

  test('one that it removed is not, nor one that both added alike', async () => {
    expect(
      pairsOf(await reviewAcross(chunked(), '', { 'u.ts': `${chunked()}// note\n`, 'a.ts': chunked('mine') })),
    ).toEqual([]);
    expect(pairsOf(await reviewAcross('', chunked(), { 'u.ts': `${chunked()}// note\n` }))).toEqual([]);
  });
});

describe('what hides nothing', () => {
  test.each([
    ['a comment that speaks of generated things', 'a.ts', '/** Returns a generated id. Callers do not modify it. */\n'],
    ['a long string', 'a.ts', `const logo = '${'QUJD'.repeat(2000)}';\n`],
    ["Flow's annotations", 'a.js', 'type Row = { names: Array<string> };\n'],
    ['a header that .gitattributes overrules', 'ours.ts', '// @generated\n'],
  ])('%s', async (_, file, start) => {
    const { review } = await remembered({ ...BASE, '.gitattributes': 'ours.ts -linguist-generated\n' });
    expect(await review({ [file]: start + chunked('a') })).toMatchObject({
      duplicates: [{ symbol: 'a' }],
      unchecked: [],
    });
  });

  test('a file that cannot be parsed whole is listed', async () => {
    const { unchecked } = await (await remembered(BASE)).review({ 'a.ts': `const x = {{{ (\n${chunked('a')}` });
    expect(unchecked).toEqual([{ file: 'a.ts', reason: 'syntax' }]);
  });
});

describe('what does not count', () => {
  const edited = (source) => source.replace('const groups', 'console.log(size);\n  const groups');
  const predicate = (name, text) => `export const ${name} = (token) => token.text === '${text}' && !token.quoted;\n`;
  const plugin = (name) =>
    `export class ${name} {\n  info() {\n    return { id: '${name}', kind: 'filter', order: 5, create: () => new Filter(this.host, this.options.mode) };\n  }\n}\n`;

  test.each([
    ['a function against its earlier self', {}, { 'src/list.ts': edited(chunked()) }],
    ['a rename', {}, { 'src/list.ts': chunked('batch') }],
    ['a move', {}, { 'src/list.ts': null, 'lib/array.ts': edited(chunked('batch')) }],
    ['an edit to one of an old pair', { 'src/a.ts': chunked('a') }, { 'src/a.ts': edited(chunked('a')) }],
    [
      'a move of one of an old pair',
      { 'src/a.ts': chunked('a') },
      { 'src/a.ts': null, 'src/b.ts': edited(chunked('b')) },
    ],
    [
      'a trivial body',
      { 'src/a.ts': 'export const a = (x) => x.id;' },
      { 'src/b.ts': 'export const b = (y) => y.id;' },
    ],
    [
      'one expression with another constant',
      { 'src/a.ts': predicate('isOpen', '{') },
      { 'src/b.ts': predicate('isClose', '}') },
    ],
    ['the method by which each plug-in describes itself', { 'src/a.ts': plugin('A') }, { 'src/b.ts': plugin('B') }],
    ['an original in vendored code', { 'src/list.ts': '', 'vendor/x.js': chunked() }, { 'src/a.ts': chunked('a') }],
    ['an original in a test', { 'src/list.ts': '', 'src/x.test.ts': chunked() }, { 'src/a.ts': chunked('a') }],
  ])('%s', async (_, base, changes) => {
    expect(pairsOf(await (await remembered({ ...BASE, ...base })).review(changes))).toEqual([]);
  });

  test('every changed file that is passed over is listed with its reason', async () => {
    const { review } = await remembered({
      ...BASE,
      '.burnishignore': 'private/\n',
      '.gitattributes': 'api/** linguist-generated\n',
    });
    const copy = chunked('copy');
    const findings = await review({
      'a.rb': 'def a; end',
      'a.test.ts': copy,
      'vendor/a.js': copy,
      'api/a.ts': copy,
      'client.ts': `// Code generated by a tool. DO NOT EDIT.\n${copy}`,
      'bundle.js': copy.replaceAll('\n', '').repeat(20),
      'private/a.ts': copy,
    });
    expect(findings).toMatchObject({ duplicates: [], checked: 0 });
    expect(Object.fromEntries(findings.unchecked.map(({ file, reason }) => [file, reason]))).toEqual({
      'a.rb': 'language',
      'a.test.ts': 'test',
      'vendor/a.js': 'vendored',
      'api/a.ts': 'generated',
      'client.ts': 'generated',
      'bundle.js': 'minified',
      'private/a.ts': 'hidden',
    });
  });

  test('tests count when the settings ask, and .gitattributes can reclaim a folder', async () => {
    const { review } = await remembered(
      { ...BASE, '.gitattributes': 'vendor/** -linguist-vendored\n' },
      { duplicates: { tests: true } },
    );
    expect(pairsOf(await review({ 'a.test.ts': chunked('a'), 'vendor/b.js': chunked('b') }))).toEqual([
      'a=chunk',
      'b=chunk',
    ]);
  });
});

describe('waivers', () => {
  const waived = (source) => `// burnish-allow-duplicate: ships on its own\n${source}`;

  test('a comment with a reason, or a glob, accepts a finding, which is still listed', async () => {
    const { review } = await remembered(BASE, { duplicates: { allow: ['adapters/'] } });
    const findings = await review({
      'adapters/a.ts': chunked('a'),
      'src/b.ts': waived(chunked('b')),
      'src/c.ts': `/* burnish-allow-duplicate: */\n${chunked('c')}`,
    });
    expect(pairsOf(findings)).toEqual(['c=chunk']);
    expect(findings.allowed.map(({ symbol, reason }) => [symbol, reason])).toEqual([
      ['a', 'duplicates.allow has adapters/'],
      ['b', 'ships on its own'],
    ]);
  });

  test('of two new functions, a doc comment on either accepts the pair', async () => {
    const { review } = await remembered({ 'src/url.ts': queryParser() });
    const findings = await review({
      'a.ts': `/** burnish-allow-duplicate: for now */\n${chunked('a')}`,
      'b.ts': chunked('b'),
    });
    expect(findings).toMatchObject({ duplicates: [], allowed: [{ reason: 'for now' }] });
  });

  test("the Coder's own comment or header waives nothing, but a person's earlier comment does", async () => {
    const { review } = await remembered({ ...BASE, 'src/c.ts': waived(queryParser('c')) });
    const changes = {
      'src/a.ts': waived(chunked('a')),
      'src/b.ts': `// @generated\n${chunked('b')}`,
      'src/c.ts': waived(chunked('c')),
    };
    const findings = await review(changes, { byCoder: true });
    expect(pairsOf(findings)).toEqual(['a=chunk', 'b=chunk']);
    expect(findings.allowed).toMatchObject([{ symbol: 'c' }]);
  });
});

describe('the import to use', () => {
  const python = (name) =>
    `def ${name}(items, size):\n    groups = []\n    for start in range(0, len(items), size):\n        groups.append(items[start:start + size])\n    return groups\n`;
  const go = (name) =>
    `package p\n\nfunc ${name}(items []int, size int) (groups [][]int) {\n\tfor start := 0; start < len(items); start += size {\n\t\tgroups = append(groups, items[start:min(start+size, len(items))])\n\t}\n\treturn groups\n}\n`;
  const rust = (name) =>
    `pub fn ${name}(items: &[u8], size: usize) -> Vec<Vec<u8>> {\n    let mut groups = Vec::new();\n    for start in (0..items.len()).step_by(size) {\n        groups.push(items[start..start + size].to_vec());\n    }\n    groups\n}\n`;
  const java = (pack, owner, name) =>
    `package ${pack};\n\npublic class ${owner} {\n  public static List<List<T>> ${name}(List<T> items, int size) {\n    var groups = new ArrayList<List<T>>();\n    for (int start = 0; start < items.size(); start += size) groups.add(items.subList(start, start + size));\n    return groups;\n  }\n}\n`;

  test.each([
    [{ 'src/list.ts': chunked() }, { 'src/ui/a.ts': chunked('a') }, "import { chunk } from '../list';"],
    [
      { 'src/list.ts': chunked() },
      { 'src/a.ts': `import x from './x.js';\n${chunked('a')}` },
      "import { chunk } from './list.js';",
    ],
    [
      { 'list.js': chunked().replace('export ', '') },
      { 'a.js': chunked('a') },
      "import { chunk } from './list.js'; (first export chunk)",
    ],
    [
      { 'list.js': chunked().replace('export', 'export default') },
      { 'a.js': chunked('a') },
      "import chunk from './list.js';",
    ],
    [{ 'src/shop/lists.py': python('chunk') }, { 'src/shop/a.py': python('a') }, 'from shop.lists import chunk'],
    [
      { 'go.mod': 'module example.com/shop\n', 'lists/l.go': go('Chunk') },
      { 'cmd/a.go': go('a') },
      'import "example.com/shop/lists"',
    ],
    [{ 'lists/l.go': go('chunk') }, { 'lists/a.go': go('a') }, 'chunk is in the same package.'],
    [{ 'src/lists/mod.rs': rust('chunk') }, { 'src/main.rs': rust('a') }, 'use crate::lists::chunk;'],
    [{ 'u/Lists.java': java('u', 'Lists', 'chunk') }, { 'app/A.java': java('app', 'A', 'a') }, 'import u.Lists;'],
    [
      { 'api/app/__init__.py': '', 'api/app/lists.py': python('chunk') },
      { 'api/a.py': python('a') },
      'from app.lists import chunk',
    ],
    [{ 'my-scripts/x.py': python('chunk') }, { 'a.py': python('a') }, expect.stringContaining('cannot be imported')],
    [{ 'x/internal/l.go': go('Chunk') }, { 'cmd/a.go': go('a') }, expect.stringContaining('cannot be imported')],
    [
      { 'u/Cargo.toml': 'name = "my-util"', 'u/src/lib.rs': rust('chunk') },
      { 'app/src/main.rs': rust('a') },
      'use my_util::chunk;',
    ],
    [
      { 'u/package.json': '{"name": "@shop/u"}', 'u/l.ts': chunked() },
      { 'app/a.ts': chunked('a') },
      "import { chunk } from '@shop/u';",
    ],
    [
      { 'l.js': `${chunked().replace('export ', '')}module.exports = { split: chunk };` },
      { 'a.js': chunked('a').replace('export ', '') },
      "const { split } = require('./l.js');",
    ],
  ])('%#: is written for the language and the files', async (base, changes, reuse) => {
    expect((await (await remembered(base)).review(changes)).duplicates).toMatchObject([{ reuse }]);
  });

  test("is not asked of one Go function's versions for two platforms", async () => {
    const { review } = await remembered({ 'p/u_linux.go': go('chunk') });
    expect(pairsOf(await review({ 'p/u_windows.go': go('chunk') }))).toEqual([]);
  });
});

test('a rewrite is no duplicate, and has its original suggested first; a helper that is called already is not suggested', async () => {
  const rewrite = `/** Splits a list into batches. */
export const toBatches = (list, size) => Array.from({ length: Math.ceil(list.length / size) }, (_, i) => list.slice(i * size, (i + 1) * size));
`;
  const caller =
    "import { chunk } from './list';\nexport const chunkCount = (items, size) => chunk(items, size).filter((group) => group.length === size).length;\n";
  const { duplicates, suggestions } = await (await remembered(BASE)).review({
    'src/a.ts': rewrite,
    'src/b.ts': caller,
  });
  const suggestedFor = (symbol) =>
    suggestions.find((entry) => entry.symbol === symbol)?.candidates.map((candidate) => candidate.symbol) ?? [];

  expect(duplicates).toEqual([]);
  expect(suggestedFor('toBatches')[0]).toBe('chunk');
  expect(suggestedFor('chunkCount')).not.toContain('chunk');
});
