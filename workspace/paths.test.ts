import { symlink } from 'node:fs/promises';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../test/support/unit.ts';
import { confine, isInside, loadHidden } from './paths.ts';

describe('.burnishignore', () => {
  const PATTERNS = '*.pem\n!public.pem\n# a.ts\n/top\ncafé/\n';
  const HIDDEN = ['k/a.pem', 'top', 'café/x', 'café/x'.normalize('NFD')];

  it.each([
    ['UTF-8', PATTERNS],
    ['a BOM and CRLF', `\uFEFF${PATTERNS.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${PATTERNS}`, 'utf16le')],
    ['Latin-1', Buffer.from(PATTERNS, 'latin1')],
    ['decomposed accents', PATTERNS.normalize('NFD')],
  ])('hides the same files when saved with %s', async (_, content) => {
    const isHidden = await loadHidden(await folderWith({ '.burnishignore': content }));
    expect([...HIDDEN, 'public.pem', 'a.ts', 'k/top', '...'].filter(isHidden)).toEqual(HIDDEN);
  });
});

describe('a confined path', () => {
  it('is given from the root, with links followed', async () => {
    const root = await folderWith({ 'src/a': '' });
    await symlink('src', path.join(root, 'lib'));
    const written = ['./src//a', 'x/../src/a', path.join(root, 'src/a'), 'lib/a', 'lib/new/b', '.github/c', '.'];
    const real = ['src/a', 'src/a', 'src/a', 'src/a', 'src/new/b', '.github/c', ''];
    expect(await Promise.all(written.map((file) => confine(root, file)))).toEqual(real);
  });

  it('may have a root that is reached through a link', async () => {
    const link = path.join(await folderWith(), 'link');
    await symlink(await folderWith(), link);
    expect(await confine(link, 'a')).toBe('a');
  });
});

it('a folder holds itself and what is under it, but no neighbour with a longer name', () => {
  expect(['/a/b', '/a/b/..c', '/a/bc', '/a'].map((file) => isInside('/a/b', file))).toEqual([true, true, false, false]);
});
