import { describe, expect, it } from 'vitest';
import { globMatcher } from './globs.ts';

describe('a glob', () => {
  const FILES = ['a.ts', '.env', 'src/b.ts', 'src/(x)/c.js'];

  it.each([
    ['*.ts', ['a.ts', 'src/b.ts']],
    ['*.{js,py}', ['src/(x)/c.js']],
    ['[ab].ts', ['a.ts', 'src/b.ts']],
    ['./src/', ['src/b.ts', 'src/(x)/c.js']],
    ['/src/*.ts', ['src/b.ts']],
    ['src/(x)/*', ['src/(x)/c.js']],
    ['!src/**', ['a.ts', '.env']],
    ['!*.ts', ['.env', 'src/(x)/c.js']],
    ['.', FILES],
    ...['[', '{a,', '(', '\\', '[z-a]', '../*'].map((bad): [string, string[]] => [bad, []]),
  ])('%s matches %j', (glob, matched) => {
    expect(FILES.filter(globMatcher(glob))).toEqual(matched);
  });
});
