import { describe, expect, it } from 'vitest';
import { fileToolsOn, refusal } from '../../test/support/unit.ts';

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

  it.each([
    '// ...other functions as before',
    '  # rest of the file',
    '{/* existing code */}',
    `${HEADER}// unchanged`,
  ])('refuses to shrink a file to %j', async (comment) => {
    const { writeFile, read } = await fileToolsOn({ f: MODULE });
    expect(await writeFile({ path: 'f', content: `one();\n${comment}\n` })).toEqual(refusal('Use str_replace'));
    expect(await read('f')).toBe(MODULE);
  });

  it('shrinks a file whose comment with dots was there before', async () => {
    const { writeFile, read } = await fileToolsOn({ f: MODULE });
    await writeFile({ path: 'f', content: HEADER });
    expect(await read('f')).toBe(HEADER);
  });
});
