import { expect, test } from 'vitest';
import { reveal } from './invisible.ts';

test('every character that hides or passes for a space is named, and all others stay', () => {
  const pieces = reveal('rm é\u00A0漢\r\u202E\u3164\u{E0041}\tx\ny');
  const shown = pieces.map(({ text, isName }) => (isName ? `[${text}]` : text)).join('');
  expect(shown).toBe('rm é[U+00A0]漢[U+000D][U+202E][U+3164][U+E0041][U+0009]x\ny');
});
