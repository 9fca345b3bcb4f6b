import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { chunked, queryParser, remembered } from '../../test/support/code.ts';

const places = (results) => results.map(({ file, symbol }) => `${file}#${symbol}`);

test.each([
  ['its name', 'parseQuery', 'src/url.ts#parseQuery'],
  ['its words in other forms', 'parsing queries', 'src/url.ts#parseQuery'],
  ['synonyms', 'deserialize lookup', 'src/url.ts#parseQuery'],
  ['a constant outside any function', 'tax rate', 'src/rates.ts#TAX_RATE'],
  ['a language that is not parsed', 'refund an order', 'app/order.rb#refund_order'],
  ['a part of a Chinese comment', '金额', 'src/cn.ts#f'],
  ['prose', 'rolling back a release', 'docs/ops.md#Rolling back'],
  ['text that means something to SQLite', 'tax" OR (rate*) NEAR -x \'', 'src/rates.ts#TAX_RATE'],
])('code is found by %s', async (_, query, expected) => {
  const { search } = await remembered({
    'src/url.ts': queryParser(),
    'src/list.ts': chunked(),
    'src/cn.ts': '// 把金额四舍五入\nfunction f() {}\n',
    'src/rates.ts': 'export const TAX_RATE = 0.2;\n',
    'app/order.rb': 'def refund_order(order)\n  order.refund!\nend\n',
    'docs/ops.md': '# Deploying\n\nPush a tag.\n\n## Rolling back\n\nRevert the release.\n',
  });
  expect(places(await search(query))[0]).toBe(expected);
});

test('words that nothing holds find nothing', async () => {
  const { search } = await remembered({ 'src/url.ts': queryParser() });
  expect([await search('zebra xylophone'), await search('?!')]).toEqual([[], []]);
});

test('of two equal helpers, the one that other files import and call comes first, and a test comes last', async () => {
  const user = (name) => `import { chunk } from './z';\nexport const ${name} = (rows) => chunk(rows, 2);\n`;
  const { search } = await remembered({
    'a.test.ts': chunked(),
    'y.ts': chunked(),
    'z.ts': chunked(),
    'p.ts': user('p'),
    'q.ts': user('q'),
  });
  const results = (await search('slice items into groups')).filter(({ symbol }) => symbol === 'chunk');
  expect(results.map(({ file, callers }) => [file, callers])).toEqual([
    ['z.ts', 2],
    ['y.ts', 0],
    ['a.test.ts', 0],
  ]);
});

test('each query sees exactly its own commit, also at the same time', async () => {
  const { repo, search } = await remembered({ 'old.js': queryParser() });
  const before = repo.git('rev-parse', 'HEAD');
  await search('parse query');
  const after = repo.commit({ 'old.js': null, 'new.js': queryParser('readQuery') });

  const results = await Promise.all([before, after, before].map((commit) => search('parse query', commit)));
  expect(results.map(places)).toEqual([['old.js#parseQuery'], ['new.js#readQuery'], ['old.js#parseQuery']]);
});

test('only blobs that are new are read: a move and a return to an old commit cost nothing', async () => {
  const { repo, search, indexed } = await remembered({ 'a.ts': chunked(), 'b.ts': queryParser() });
  await search('x');
  repo.commit({ 'a.ts': null, 'moved/a.ts': chunked(), 'b.ts': queryParser('changed') });
  await search('x');
  await search('x', 'HEAD^');
  expect(indexed).toEqual([3, 1]);
});

test('a data file that git has lost is passed over, and a lost source file is named', async () => {
  const { repo, search } = await remembered({ 'a.ts': queryParser(), 'data.bin': 'data' });
  const lose = (file) => {
    const blob = repo.git('rev-parse', `HEAD:${file}`);
    rmSync(path.join(repo.root, '.git', 'objects', blob.slice(0, 2), blob.slice(2)));
  };
  repo.commit({ 'b.ts': chunked() });
  lose('data.bin');
  expect(places(await search('parse query', 'HEAD^'))).toEqual(['a.ts#parseQuery']);
  lose('b.ts');
  await expect(search('parse query')).rejects.toThrow('Cannot read b.ts from git');
});
