import { expect, test } from 'vitest';
import { excerptLines, LONGEST_LINE } from '../lines/line.ts';
import { languageOf } from './languages.ts';
import { loadHighlighter } from './load.ts';
import { tokensOf } from './tokens.ts';

test('a language is told by the extension, or by the name of a file without one', () => {
  const paths = ['a/b.test.TSX', 'x.py', 'x.go', 'x.rs', 'X.java', 'ci/Dockerfile', 'a.js/notes', 'constructor'];
  expect(paths.map(languageOf)).toEqual([
    'typescript',
    'python',
    'go',
    'rust',
    'java',
    'dockerfile',
    undefined,
    undefined,
  ]);
});

test('a comment is coloured on each of its lines, and no text is lost', async () => {
  const lines = excerptLines('/* one\n\ntwo */ const a = <b>&amp;</b>;', 1);
  const rows = [...tokensOf(lines, await loadHighlighter('javascript')).values()];
  expect(rows.map((row) => row.map(({ text }) => text).join(''))).toEqual(lines.map(({ text }) => text));
  expect(rows[2][0]).toEqual({ text: 'two */', className: 'hljs-comment' });
});

test('what a removed line opens does not colour the added ones, and an overlong line stays plain', async () => {
  const lines = [
    { kind: 'removed', text: '/* open' },
    { kind: 'added', text: 'x'.repeat(LONGEST_LINE + 1) },
    { kind: 'added', text: 'return' },
  ];
  const tokens = tokensOf(lines, await loadHighlighter('go'));
  expect(lines.map((line) => tokens.get(line)?.[0].className)).toEqual(['hljs-comment', undefined, 'hljs-keyword']);
});
