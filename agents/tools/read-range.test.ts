import { describe, expect, it } from 'vitest';
import { fileToolsOn, refusal } from '../../test/support/unit.ts';

describe('read_range', () => {
  it.each([
    ['numbers lines, without BOM or CR', '\uFEFFa\r\nb\r\n', {}, '1|a\n2|b'],
    ['ends lines at CR only in a file that has no LF', 'a\rb\r', {}, '1|a\n2|b'],
    ['keeps a CR inside a line', 'a\rb\n\nc', {}, '1|a\rb\n2|\n3|c'],
    ['reads UTF-16', Buffer.from('\uFEFFé', 'utf16le'), {}, '1|é'],
    ['says what follows a range', 'a\nb\nc\nd', { start: 2, end: '2' }, '2|b\n[Lines 3 to 4 are not shown.]'],
    ['fits a range to the file', 'a', { start: 0, end: 99 }, '1|a'],
    ['says that a file is empty', '', {}, 'f is empty.'],
    ['cuts a huge line', 'x'.repeat(2_000_000), {}, `1|${'x'.repeat(1000)}[… 1999000 characters cut]`],
  ])('%s', async (_, text, range, content) => {
    const { readRange } = await fileToolsOn({ f: text });
    expect(await readRange({ path: 'f', ...range })).toEqual({ content });
  });

  it('stops at a number of lines or of characters, and says where', async () => {
    const { readRange } = await fileToolsOn({ long: 'a\n'.repeat(401), wide: `${'a'.repeat(1000)}\n`.repeat(30) });
    expect((await readRange({ path: 'long' })).content).toMatch(/\n400\|a\n\[Lines 401 to 401 are not shown\.\]$/);
    expect((await readRange({ path: 'wide' })).content).toMatch(/\[Lines 25 to 30 are not shown\.\]$/);
  });

  it('says what is wrong with a path or a range', async () => {
    const { readRange } = await fileToolsOn({ 'src/cart.ts': 'a\n', image: '\0' });
    expect(await readRange({ path: 'src/carts.ts' })).toEqual(refusal('The nearest name is src/cart.ts'));
    expect(await readRange({ path: 'src' })).toEqual(refusal('Use list_files'));
    expect(await readRange({ path: 'image' })).toEqual(refusal('is binary'));
    expect(await readRange({ path: 'src/cart.ts', start: 2 })).toEqual(refusal('has lines 1 to 1'));
  });
});
