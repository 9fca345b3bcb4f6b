import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../test/support/functions.ts';
import type { Language } from '../../workspace/syntax.ts';

async function symbolsIn(language: Language, source: string): Promise<string[]> {
  return (await cutFunctions(language, source)).map((fn) => fn.symbol);
}

describe('cutFunctions', () => {
  it('describes a function', async () => {
    const source = `import { rate } from './rate.ts';

/** The fee for a parcel. */
// Rounded up.
export function fee(parcel: Parcel, adjust: Adjust): Money {
  const amount = Math.ceil(rate(parcel.zone) * Math.ceil(parcel.weight));
  return new Money(adjust(amount));
}`;
    const [fn] = await cutFunctions('typescript', source);
    expect(fn).toMatchObject({
      symbol: 'fee',
      startLine: 5,
      endLine: 8,
      exported: true,
      comment: '/** The fee for a parcel. */\n// Rounded up.',
      trivial: false,
      calls: ['ceil', 'rate', 'Money'],
    });
    expect(fn).not.toHaveProperty('container');
  });

  it('takes no comment from across a blank line or from the end of other code', async () => {
    const source = '// Licence.\n\nfunction a() {}\nstart(); // Now.\nfunction b() {}';
    expect((await cutFunctions('javascript', source)).map((fn) => fn.comment)).toEqual(['', '']);
  });

  it('counts lines and characters rightly with a byte order mark, CRLF and emoji', async () => {
    const source = '\uFEFF// Sends 🎉\r\n// twice.\r\nfunction größe() {\r\n  send("🎉");\r\n}\r\n';
    expect(await cutFunctions('typescript', source)).toMatchObject([
      { symbol: 'größe', startLine: 3, endLine: 5, comment: '// Sends 🎉\n// twice.', calls: ['send'] },
    ]);
  });

  it('finds nothing in an empty file', async () => {
    expect(await cutFunctions('python', '')).toEqual([]);
  });

  it('finds the functions around a syntax error', async () => {
    const script = 'function before() { return 1; }\nconst = = ;\nfunction after() { return 2; }';
    expect(await symbolsIn('typescript', script)).toEqual(['before', 'after']);
    const module = 'def before():\n    return 1\n\nx = = 3\n\ndef after():\n    return 2\n';
    expect(await symbolsIn('python', module)).toEqual(['before', 'after']);
  });

  it.each([
    ['typescript', 'const text = `never closed;\n\n// Kept.\nfunction after() { return 2; }'],
    ['python', 'def broken(: x = (1,\n\n# Kept.\ndef after():\n    return 2\n'],
    ['go', 'func broken() { if x {\n\n// Kept.\nfunc after() {}\n'],
  ] as const)('recovers a %s function that an error above it would swallow', async (language, source) => {
    const functions = await cutFunctions(language, source);
    expect(functions.at(-1)).toMatchObject({ symbol: 'after', startLine: 4, comment: expect.stringContaining('Kept') });
  });

  it('treats the names of built-in properties like any others', async () => {
    const source = 'function toString(constructor) { return new __proto__(constructor.valueOf()); }';
    expect(await cutFunctions('javascript', source)).toMatchObject([{ calls: ['__proto__', 'valueOf'] }]);
  });

  it.each([
    ['brackets', `${'['.repeat(20_000)}${']'.repeat(20_000)}`],
    ['operators', `1${' + 1'.repeat(20_000)}`],
    ['callbacks', `${'() => '.repeat(20_000)}1`],
    ['elements', `[${'1,'.repeat(200_000)}]`],
  ])('reads a function with more %s than fit on the call stack', async (_, expression) => {
    const [fn] = await cutFunctions('javascript', `function deep() { return ${expression}; }`);
    expect(fn?.size).toBeGreaterThan(20_000);
  });

  it('reads every function of a huge file', async () => {
    const source = Array.from({ length: 20_000 }, (_, index) => `function f${index}(a) { return a; }`).join('\n');
    const functions = await cutFunctions('javascript', source);
    expect(functions).toHaveLength(20_000);
    expect(functions.at(-1)).toMatchObject({ symbol: 'f19999', startLine: 20_000 });
  });
});
