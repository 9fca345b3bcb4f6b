import { describe, expect, it } from 'vitest';
import { toRaw } from './lines.ts';
import { replaceOnce } from './replace.ts';

const replace = (raw: string, old: string, text: string) => replaceOnce(raw, { path: 'f', old, new: text });

describe('replacing text', () => {
  it.each([
    ['keeps CRLF under an edit written with LF', 'a\r\nb\r\nc\r\n', 'a\nb', 'x\ny\nz', 'x\r\ny\r\nz\r\nc\r\n'],
    ['keeps LF under an edit written with CRLF', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
    ['takes a whole CRLF for a leading line end', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
    ['leaves mixed ends on the lines that stay', 'a\nb\r\nc\nd\n', 'a\nb\nc', 'x\nb\ny', 'x\nb\r\ny\nd\n'],
    ['ends new lines as their neighbour ends', 'a\nb\nc\r\n', 'c', 'c\nd', 'a\nb\nc\r\nd\r\n'],
    ['keeps a BOM', toRaw('\uFEFFa\n'), 'a', 'b', toRaw('\uFEFFb\n')],
    ['keeps legacy bytes', 'one\ncaf\xe9\n', 'one', 'two', 'two\ncaf\xe9\n'],
    ['matches and writes UTF-8', toRaw('é 😀\n'), '😀', 'à', toRaw('é à\n')],
    ['adds no final newline', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['writes dollar patterns as they are', 'a\n', 'a', "$& $1 $$ $'\n$`", "$& $1 $$ $'\n$`\n"],
  ])('%s', (_, before, old, text, after) => {
    expect(replace(before, old, text)).toBe(after);
  });

  it.each([
    ['several matches, by line', 'return 0;\r\n\r\nreturn 0;\r\n', 'return 0;', 'on lines 1, 3'],
    ['matches that overlap', 'aaa\n', 'aa', 'more than once'],
    ['spaces for a tab, showing the line', 'all:\n\tcc main.c\n', '    cc main.c', 'tabs, not spaces.\n\tcc main.c'],
    ['a tab for spaces', '  go()\n', '\tgo()', 'spaces, not tabs'],
    ['a near miss, showing the real text', 'x\nconst total = 1;\n', 'const totl = 1;', 'line 2.\nconst total = 1;'],
    ['text like nothing in the file', 'a\n', 'something else', 'Read the file again'],
    ['any text in an empty file', '', 'a', 'Read the file again'],
    ['an edit that changes nothing', 'new\n', 'new', 'the same'],
  ])('refuses %s', (_, before, old, reason) => {
    expect(() => replace(before, old, 'new')).toThrow(reason);
  });
});
