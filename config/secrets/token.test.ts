import { readdir, stat } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../test/support/unit.ts';
import { ensureToken, tokenFile } from './token.ts';

describe('the token', () => {
  it('comes from BURNISH_TOKEN before the file', async () => {
    const home = await folderWith({ token: 'stored\r\n' });
    expect(await ensureToken(home, { BURNISH_TOKEN: ' given ' })).toEqual({ token: 'given', isNew: false });
    expect(await ensureToken(home, { BURNISH_TOKEN: '' })).toEqual({ token: 'stored', isNew: false });
  });

  it.each([{}, { token: '\n' }])('is generated in a home holding %j, for its owner alone', async (files) => {
    const home = await folderWith(files);
    const { token } = await ensureToken(home, {});
    expect(await ensureToken(home, {})).toEqual({ token, isNew: false });
    expect((await stat(tokenFile(home))).mode & 0o777).toBe(0o600);
    expect(await readdir(home)).toEqual(['token']);
  });

  it('is the same for servers that start together', async () => {
    const home = await folderWith();
    const results = await Promise.all([1, 2, 3, 4].map(() => ensureToken(home, {})));
    expect(new Set(results.map(({ token }) => token)).size).toBe(1);
    expect(results.filter(({ isNew }) => isNew)).toHaveLength(1);
  });
});
