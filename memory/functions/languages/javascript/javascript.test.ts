import { describe, expect, it } from 'vitest';
import { cutFunctions } from '../../../../test/support/functions.ts';
import type { Language } from '../../../../workspace/syntax.ts';

async function namesIn(language: Language, source: string): Promise<string[]> {
  const functions = await cutFunctions(language, source);
  return functions.map(({ container, symbol }) => (container ? `${container}.${symbol}` : symbol));
}

describe.each(['javascript', 'typescript', 'tsx'] as const)('in %s', (language) => {
  it.each([
    ['async function a() {} function* b() {}', ['a', 'b']],
    ['const a = () => 1, b = function () {}; let c = (async x => x);', ['a', 'b', 'c']],
    ['class A { constructor() {} static b() {} get c() {} #d() {} }', ['A.constructor', 'A.b', 'A.c', 'A.#d']],
    ['const A = class { b = () => 1; *[Symbol.iterator]() {} };', ['A.b', 'A.[iterator]']],
    ['const api = { a() {}, b: () => 1, "c-d": function () {} };', ['api.a', 'api.b', 'api.c-d']],
    ['exports.a = function () {}; module.exports.b = () => 1;', ['a', 'b']],
    ['A.prototype.b = function () {}; A.c = () => 1; D.prototype = { e() {} };', ['A.b', 'A.c', 'D.e']],
    ['export default () => 1;', ['default']],
    ['export default function a() {}', ['a']],
    ['module.exports = function a() {};', ['a']],
    ['const A = React.memo(() => 1); const b = withRole("admin", async () => 1);', ['A', 'b']],
    ['function a() { const b = useCallback(() => 1, []); function c() {} } function d() {}', ['a', 'a.b', 'a.c', 'd']],
    ['const ids = rows.map((row) => row.id); app.get("/", () => 1);', []],
    ['app.get("/x", auth, async (req, res) => { res.end(); });', ["app.get('/x')"]],
    ['cli.command("add").action(() => { add(); });', ["cli.command('add').action()"]],
    ['describe("a", () => { app.get("/", () => {}); }); test.each([1])("b", () => {}); vi.mock("c", () => {});', []],
    ['define(function () { function a() {} });', ['a']],
    ['function a() { const stop = listen(() => 1); }', ['a']],
  ])('finds the functions of %s', async (source, names) => {
    expect(await namesIn(language, source)).toEqual(names);
  });

  it.each([
    ['export const a = () => { function b() {} }; function c() {}', ['a']],
    ['function a() {} function b() {} function c() {} export { a as z }; export default b;', ['a', 'b']],
    ['function a() {} export { a } from "./other.js";', []],
    ['function a() {} function b() {} function c() {} module.exports = { a, z: b, d() {} };', ['a', 'b', 'd']],
    ['export class A { b() {} #c() {} } class D { e() {} }', ['b']],
    ['function A() {} A.prototype.b = function () {}; module.exports = A;', ['A', 'b']],
  ])('knows what is exported from %s', async (source, symbols) => {
    const exported = (await cutFunctions(language, source)).filter((fn) => fn.exported);
    expect(exported.map((fn) => fn.symbol)).toEqual(symbols);
  });

  it('starts a method at its decorators, below its comment', async () => {
    const source = 'class A {\n  // Lists.\n  @Get()\n  @Cached()\n  list() {\n    load();\n  }\n}';
    expect(await cutFunctions(language, source)).toMatchObject([
      { startLine: 3, endLine: 7, comment: '// Lists.', calls: ['load'] },
    ]);
  });
});

describe('in TypeScript only', () => {
  it('skips signatures that have no body', async () => {
    const source = `interface A { b(): void }
      abstract class C { abstract d(): void }
      declare function e(): void;
      function f(a: string): void;
      function f(a: unknown) {}`;
    expect(await namesIn('typescript', source)).toEqual(['f']);
  });

  it('looks through casts', async () => {
    const source = 'const a = (() => 1) as Fn; const b = { c() {} } satisfies B;';
    expect(await namesIn('typescript', source)).toEqual(['a', 'b.c']);
  });

  it('does not count private and protected methods as exported', async () => {
    const source = 'export class A { public b() {} private c() {} protected d = () => 1; }';
    expect((await cutFunctions('typescript', source)).map((fn) => fn.exported)).toEqual([true, false, false]);
  });
});
