import { expect, test } from 'vitest';
import { chunked, queryParser, remembered } from '../../../test/support/code.ts';

const fn = (name, body = 'return input;') => `export function ${name}(input) {\n  ${body}\n}\n`;

const SHOP = {
  'src/url.ts': queryParser(),
  'src/list.ts': chunked(),
  'src/ledger.ts': fn('post'),
  'src/mailer.ts': fn('deliver'),
  'src/reverseproxy/index.ts': fn('forward'),
  'lib/order.rb': 'def refund_order(order)\n  order.refund!\nend\n',
  'test/url.test.ts': "import { parseQuery } from '../src/url';\ntest('parse query', () => parseQuery('a=1'));\n",
  'docs/urls.md': '# Queries\n\nHow a query is parsed: `parseQuery` parses it.\n',
};

async function setUp(files = SHOP) {
  const { repo, open } = await remembered(files);
  const locate = async (request, more = {}) =>
    (await open()).locate({ commit: repo.git('rev-parse', 'HEAD'), request, limit: 5, ...more });
  let edits = 0;
  const edit = (names, message) =>
    repo.commit(Object.fromEntries(names.map((name) => [name, `${files[name]}// ${++edits}\n`])), message);
  return { repo, locate, edit };
}

test.each([
  ['parseQuery should skip empty keys', 'src/url.ts', 'defines parseQuery'],
  ['Give the reverse proxy a timeout', 'src/reverseproxy/index.ts', 'its path has "reverseproxy"'],
  ['fix(mailer): wait longer', 'src/mailer.ts', 'its path has "mailer"'],
  ['Refund only part of a purchase', 'lib/order.rb', 'mentions "Refund"'],
  ['Reword the heading of urls.md', 'docs/urls.md', 'the request names it'],
])('"%s" leads to %s', async (request, file, why) => {
  const { locate } = await setUp();
  expect((await locate(request)).files[0]).toEqual({ file, why: expect.stringContaining(why) });
});

test('tests and docs move up when the request is about them', async () => {
  const { locate } = await setUp();
  const order = async (request) => (await locate(request)).files.map(({ file }) => file);
  expect((await order('Parse the query lazily'))[0]).toBe('src/url.ts');
  expect((await order('Add tests for parsing a query')).slice(0, 2)).toContain('test/url.test.ts');
  expect((await order('Improve the docs on parsing a query')).slice(0, 2)).toContain('docs/urls.md');
});

test('history finds a file that shares no word with the request, and the commit that shows how', async () => {
  const { locate, edit } = await setUp();
  const precedent = edit(['src/ledger.ts'], 'Round invoices to whole cents');
  edit(['src/mailer.ts'], 'Fix the greeting');
  edit(['src/list.ts'], 'Speed up paging');

  const request = 'Fix invoices that are rounded twice';
  const { files, precedents } = await locate(request);
  expect(files[0]).toEqual({ file: 'src/ledger.ts', why: expect.stringContaining(precedent.slice(0, 7)) });
  expect(precedents).toEqual([
    { commit: precedent, subject: 'Round invoices to whole cents', files: ['src/ledger.ts'] },
  ]);
  expect(await locate(request, { history: false })).toEqual({ files: [], precedents: [], helpers: [] });
});

test('a clear leader brings the file that always changes with it, ahead of those that changed since', async () => {
  const others = Array.from({ length: 8 }, (_, i) => `src/other${i}.ts`);
  const plain = Object.fromEntries(['src/zz.ts', ...others].map((name) => [name, fn('run')]));
  const { locate, edit } = await setUp({ ...plain, 'src/invoice.ts': fn('invoiceTotal') });
  for (let i = 0; i < 4; i++) edit(['src/invoice.ts', 'src/zz.ts'], 'Tidy');
  for (const other of others) edit([other], 'Tidy');
  const { files } = await locate('Round the invoice total');
  expect(files.slice(0, 2).map(({ file }) => file)).toEqual(['src/invoice.ts', 'src/zz.ts']);
});

test('an answer is the same whatever else has been indexed', async () => {
  const { repo, locate, edit } = await setUp();
  const commit = edit(['src/url.ts', 'src/list.ts'], 'Parse a query in groups');
  const request = 'Split the items of a query into groups';
  const before = await locate(request, { commit });
  const later = Array.from({ length: 30 }, (_, i) => [`src/later${i}.ts`, fn(`splitQuery${i}`, 'return input.items;')]);
  repo.commit(Object.fromEntries(later), request);
  expect(await locate(request)).not.toEqual(before);
  expect(await locate(request, { commit })).toEqual(before);
});

test('the helpers are those that do what is asked, in any words, and those that the likely file relies on', async () => {
  const { locate } = await setUp({
    ...SHOP,
    'src/money.ts': fn('toCents'),
    'src/unrelated.ts': fn('shuffle'),
    'src/checkout.ts': `import { toCents } from './money';\n${fn('charge', 'return toCents(input);')}`,
  });
  const symbols = (await locate('At checkout, partition what is bought')).helpers.map(({ symbol }) => symbol);
  expect(symbols).toEqual(expect.arrayContaining(['chunk', 'toCents']));
  expect(symbols).not.toContain('shuffle');
});

test('a hidden file is in no part of the answer', async () => {
  const files = { ...SHOP, 'private/rates.ts': fn('secretRate'), '.burnishignore': 'private/\n' };
  const { locate, edit } = await setUp(files);
  edit(['private/rates.ts', 'src/ledger.ts'], 'Raise the commission');
  const answer = await locate('Lower the commission in secretRate');
  expect(answer.precedents[0].files).toEqual(['src/ledger.ts']);
  expect(JSON.stringify(answer)).not.toMatch(/private|rates\.ts/);
});

test.each([
  ['no word', '?!'],
  ['what means something to SQLite', 'query" OR (rate*) NEAR -x \''],
  ['a great deal', `parseQuery ${'a.b_c `x` Word '.repeat(20_000)}`],
])('a request with %s gets an answer with reasons', async (_, request) => {
  const { locate, edit } = await setUp();
  edit(['src/url.ts'], 'Tidy');
  const { files } = await locate(request);
  expect(files[0].file).toBe('src/url.ts');
  for (const { why } of files) expect(why).toMatch(/^(?!.*undefined)\w.*\S$/);
});

test('a repository with no source has its documents ranked', async () => {
  const { locate } = await setUp({ 'pets.md': '# Cats\n', 'food.md': '# Soup\n' });
  expect((await locate('Add a soup')).files).toEqual([{ file: 'food.md', why: 'mentions "soup"' }]);
});
