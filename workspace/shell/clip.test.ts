import { expect, it } from 'vitest';
import { clip, streamEnds } from './clip.ts';

it.each([
  ['abcd', 4, 'abcd'],
  ['abcdef', 4, 'ab\n[… 2 characters cut …]\nef'],
  ['abc', 1, '\n[… 3 characters cut …]\n'],
  ['😀😀', 2, '\uFFFD\n[… 2 characters cut …]\n\uFFFD'],
])('%s is clipped to %i as %j', (text, limit, clipped) => {
  expect(clip(text, limit)).toBe(clipped);
});

it.each([
  ['abcédef', 'abcédef'],
  ['0123456789', '0123\n[… 2 bytes cut …]\n6789'],
])('the ends of the stream %s are %j', (text, kept) => {
  const stream = streamEnds(4);
  for (const byte of Buffer.from(text)) stream.add(Buffer.of(byte));
  expect(stream.text()).toBe(kept);
});
