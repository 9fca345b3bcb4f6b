// Large changes of several shapes, each made from the number of its tests or functions.
import { createHash } from 'node:crypto';

export type Files = Record<string, string>;

export interface Change {
  before: Files;
  after: Files;
}

const times = <T>(count: number, make: (i: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));

/** What `sed s/slug/permalink/g` does to one file of tests. Each suite has a fixture, and all have the same name. */
export function renamedTests(count: number): Change {
  const testOf = (i: number) =>
    `  it('slug joins the words of title ${i}', () => {\n    assert.equal(slug(prefix + ' Title ${i}'), 's${Math.floor(i / 10)}-title-${i}');\n  });\n`;
  const suiteOf = (suite: number) =>
    `describe('slug, set ${suite}', () => {\n  const prefix = 'S${suite}';\n${times(10, (i) => testOf(suite * 10 + i)).join('')}});\n`;
  const before = {
    'text.js': "export const slug = (title) => title.toLowerCase().split(' ').join('-');\n",
    'text.test.js': `import assert from 'node:assert';\nimport { describe, it } from 'node:test';\nimport { slug } from './text.js';\n${times(count / 10, suiteOf).join('')}`,
  };
  return { before, after: renamed(before, 'slug', 'permalink') };
}

/** One file of functions that differ only in a name and a number. */
export function lookAlikes(count: number): Change {
  const functionOf = (i: number) => `export function total${i}(orders, rate) {
  let sum = 0;
  for (const order of orders) {
    if (order.status === 'cancelled') continue;
    const net = order.price * order.quantity - order.discount;
    sum += Math.round(net * (1 + rate));
  }
  return Math.max(sum, ${i});
}
`;
  return { before: helpers(), after: { 'totals.js': times(count, functionOf).join('\n') } };
}

/** New functions that are not alike, two to a file. */
export function manyFiles(count: number): Change {
  const fileOf = (i: number) => [`src/part${i % 40}/module${i}.js`, `${unlike(2 * i)}\n${unlike(2 * i + 1)}`];
  return { before: helpers(), after: Object.fromEntries(times(count / 2, fileOf)) };
}

/** Every function of one file gets another name. */
export function renamedFunctions(count: number): Change {
  const before = { 'steps.js': times(count, unlike).join('\n') };
  return { before, after: renamed(before, 'step', 'stage') };
}

function renamed(files: Files, old: string, now: string): Files {
  return Object.fromEntries(Object.entries(files).map(([file, text]) => [file, text.replaceAll(old, now)]));
}

/** Existing code, for the gate to look through. */
function helpers(): Files {
  return Object.fromEntries(times(20, (i) => [`lib/helper${i}.js`, unlike(1_000_000 + i)]));
}

const WORDS = 'price user order cart item date name size rate tax code page row key tag note unit zone plan seat'.split(
  ' ',
);
const STATEMENTS: ((a: string, b: string) => string)[] = [
  (a, b) => `if (x.${a} > y.${b}) return x;`,
  (a, b) => `x.${a} = y.${b}.trim();`,
  (a, b) => `for (const z of y.${a}) x.${b}(z);`,
  (a, b) => `y = ${a}Of(x, y.${b});`,
  (a, b) => `while (x.${a}()) y.${b}++;`,
  (a, b) => `x = { ...x, ${a}: [y.${b}] };`,
  (a, b) => `if (!x.${a}) throw y.${b};`,
];

/** Nine lines, drawn by the function's number. */
function unlike(i: number): string {
  const draws = createHash('sha1').update(String(i)).digest();
  const pick = <T>(choices: T[], draw: number) => choices[(draws[draw] ?? 0) % choices.length] as T;
  const lines = times(6, (n) => pick(STATEMENTS, 3 * n)(pick(WORDS, 3 * n + 1), pick(WORDS, 3 * n + 2)));
  return `export function step${i}(x, y) {\n  ${lines.join('\n  ')}\n  return y;\n}\n`;
}
