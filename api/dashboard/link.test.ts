import { expect, test } from 'vitest';
import { isLiveCode, signInLink } from './link.ts';

const NOW = Date.UTC(2026, 2, 1);
const DAY = 24 * 3600 * 1000;
const codeOf = (link) => new URL(link).hash.replace('#code=', '');

test('a link holds no token, and works for a day with the token that made it', () => {
  const link = signInLink('http://127.0.0.1:7878', 'a-secret', NOW);
  expect(link).not.toContain('a-secret');
  expect(isLiveCode(codeOf(link), 'a-secret', NOW + DAY - 1)).toBe(true);
  expect(isLiveCode(codeOf(link), 'a-secret', NOW + DAY)).toBe(false);
  expect(isLiveCode(codeOf(link), 'another', NOW)).toBe(false);
});

test('a code that is cut short, or given a later end, is refused', () => {
  const code = codeOf(signInLink('http://127.0.0.1:7878', 'a-secret', NOW));
  const later = `${(NOW + 9 * DAY).toString(36)}-${code.split('-')[1]}`;
  for (const wrong of ['', '-', code.slice(0, -1), later]) expect(isLiveCode(wrong, 'a-secret', NOW)).toBe(false);
});

test('a server on every address gets a link that a browser can open', () => {
  for (const host of ['0.0.0.0', '[::]'])
    expect(signInLink(`http://${host}:80`, 't')).toMatch(/^http:\/\/localhost\/#/);
});
