import { expect, test } from 'vitest';
import { splitRust } from './proven-rust.ts';

const code = (n) => `/// Adds.\n#[inline]\npub fn add(a: i32) -> i32 { a + ${n} }\n`;
const tests = (n) =>
  `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::add(0), ${n}); }\n}\n`;
const words = (text) => text.replace(/\s+/g, ' ').trim();

test("a file gets the base's code with the change's tests", async () => {
  const split = await splitRust([{ path: 'src/lib.rs', before: code(1) + tests(1), after: code(2) + tests(2) }]);
  expect(split).toMatchObject({ tested: ['src/lib.rs'], onlyTested: 0, isPartial: false });
  expect(words(split.edits[0].text)).toBe(words(code(1) + tests(2)));
  expect((await splitRust([{ path: 'src/lib.rs', before: code(1), after: code(1) + tests(1) }])).onlyTested).toBe(1);
});

test('a new module keeps only its tests, and stays declared', async () => {
  const added = { path: 'src/sum/mod.rs', after: code(1) + tests(1) };
  const { edits, isPartial } = await splitRust([{ path: 'src/lib.rs', before: '', after: 'pub mod sum;\n' }, added]);
  expect([isPartial, ...edits.map(({ text }) => words(text))]).toEqual([false, 'mod sum;', words(tests(1))]);
  expect((await splitRust([added])).isPartial).toBe(true);
});
