import { expect, test } from 'vitest';
import { canHold, withLessons } from './learnings-file.ts';

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each([
  ['UTF-8 with a BOM and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16 with CRLF', (text) => utf16(text.replaceAll('\n', '\r\n'))],
  ['big-endian UTF-16', (text) => utf16(text).swap16()],
  ['Latin-1 with CR', (text) => Buffer.from(text.replaceAll('\n', '\r'), 'latin1')],
])('a file in %s stays so, and gets its heading once', (_, save) => {
  const twice = withLessons(withLessons(save('# Café\n- Old'), ['One\nline']), ['Two']);
  expect(twice).toEqual(save('# Café\n- Old\n\n## Proven lessons\n\n- One line\n- Two\n'));
});

test('a lesson that would not read back as written is refused', () => {
  expect(canHold(undefined, 'Naïve `dates` fail')).toBe(true);
  expect(canHold(Buffer.from('Café', 'latin1'), 'Naïve dates fail')).toBe(false);
  expect(canHold(Buffer.from('```\nopen\n'), 'Use pnpm')).toBe(false);
});
