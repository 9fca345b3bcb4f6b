import { readFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { fileToolsOn, refusal, v4a } from '../../test/support/unit.ts';

const HEADER = '// Counts 1, 2, ... n\n';
const MODULE = HEADER + 'export const value = 1;\n'.repeat(200);

describe('write_file', () => {
  it('creates a file and its folders, byte for byte', async () => {
    const { writeFile, read } = await fileToolsOn({});
    await writeFile({ path: 'my app/[é].bat', content: 'é\r\nb' });
    expect(await read('my app/[é].bat')).toBe('é\r\nb');
  });

  it("keeps a file's BOM and line ends", async () => {
    const { writeFile, read } = await fileToolsOn({ f: '\uFEFFa\r\n' });
    await writeFile({ path: 'f', content: 'b\nc\n' });
    expect(await read('f')).toBe('\uFEFFb\r\nc\r\n');
  });

  it('keeps the ends of the lines that stay in a mixed file', async () => {
    const { writeFile, read } = await fileToolsOn({ f: 'a\nb\r\nc\nd\r\n' });
    await writeFile({ path: 'f', content: 'a\nb\nx\nd\n' });
    expect(await read('f')).toBe('a\nb\r\nx\nd\r\n');
  });

  it('never writes back a mask, or the mark of a cut', async () => {
    const { writeFile, changes } = await fileToolsOn({ key: `npm_${'a'.repeat(36)}`, wide: 'x'.repeat(2000) });
    expect(await writeFile({ path: 'key', content: '[redacted]' })).toEqual(refusal('stands for a secret'));
    expect(await writeFile({ path: 'wide', content: 'y[… 1000 characters cut]' })).toEqual(refusal('cut short'));
    expect(await changes()).toEqual([]);
  });

  it.each([
    '// ...other functions as before',
    '  # rest of the file',
    '{/* existing code */}',
    `${HEADER}// unchanged`,
  ])('refuses to shrink a file to %j', async (comment) => {
    const { writeFile, read } = await fileToolsOn({ f: MODULE });
    expect(await writeFile({ path: 'f', content: `one();\n${comment}\n` })).toEqual(refusal('Edit only'));
    expect(await read('f')).toBe(MODULE);
  });

  it('shrinks a file whose comment with dots was there before', async () => {
    const { writeFile, read } = await fileToolsOn({ f: MODULE });
    await writeFile({ path: 'f', content: HEADER });
    expect(await read('f')).toBe(HEADER);
  });
});

describe('every edit tool', () => {
  it('refuses a placeholder in the place of code', async () => {
    const { strReplace, patch, changes } = await fileToolsOn({ f: 'a();\nb();\n' });
    const comment = '// ... existing code ...';
    const results = [
      await strReplace({ path: 'f', old: 'a();\nb();', new: `c();\n${comment}` }),
      await patch(v4a('*** Update File: f', '-a();', `+${comment}`)),
      await patch(v4a('*** Update File: f', '*** Move to: g', '-a();', `+${comment}`)),
      await patch(v4a('*** Delete File: f', '*** Add File: f', `+${comment}`)),
    ];
    expect(results).toEqual(results.map(() => refusal('placeholder')));
    expect(await changes()).toEqual([]);
  });

  it('puts only ASCII into a file in a legacy encoding', async () => {
    const { strReplace, writeFile, patch, at } = await fileToolsOn({ f: Buffer.from('a\ncaf\xe9\n', 'latin1') });
    expect(await strReplace({ path: 'f', old: 'a\n', new: 'à\n' })).toEqual(refusal('two encodings'));
    expect(await writeFile({ path: 'f', content: 'b\ncafé\n' })).toEqual(refusal('two encodings'));
    expect(await writeFile({ path: 'f', content: 'b\ncaf\uFFFD\n' })).toEqual(refusal('destroy them'));
    await patch(v4a('*** Update File: f', '-a', '+b', ' caf\uFFFD'));
    expect(await readFile(at('f'), 'latin1')).toBe('b\ncaf\xe9\n');
  });

  it('refuses UTF-16, even without a zero byte', async () => {
    const { strReplace, writeFile } = await fileToolsOn({ f: Buffer.from('\uFEFF日本', 'utf16le') });
    expect(await strReplace({ path: 'f', old: 'g', new: 'x' })).toEqual(refusal('UTF-16'));
    expect(await writeFile({ path: 'f', content: 'x' })).toEqual(refusal('UTF-16'));
  });
});
