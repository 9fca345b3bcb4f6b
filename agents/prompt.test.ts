import { describe, expect, it } from 'vitest';
import { bullets, fenced, firstLines, renderPrompt, section } from './prompt.ts';

describe('a prompt', () => {
  it('takes values as they are, without filling them in turn', () => {
    expect(renderPrompt('coder-message', { text: '$& {{text}} {{other}}' })).toMatch(/\$& {{text}} {{other}}$/);
  });

  it('fails on a missing variable', () => {
    expect(() => renderPrompt('coder-message')).toThrow('coder-message.md needs the variable text');
  });

  it.each([
    ['leaves out an empty section', section('Rules', false, '', undefined), ''],
    ['leaves out empty paragraphs', section('Rules', 'a', false, 'b'), '## Rules\n\na\n\nb'],
    ['indents the later lines of a bullet', bullets(['a\nb', 'c']), '- a\n  b\n- c'],
    ['fences text so that it cannot close the fence', fenced('```\na'), '````\n```\na\n````'],
    ['says how many lines it cut', firstLines('a\nb\nc\nd', 2), 'a\nb\n[… 2 more lines]'],
    ['cuts a long line', firstLines('a'.repeat(301), 1), `${'a'.repeat(300)}…`],
  ])('%s', (_, text, expected) => {
    expect(text).toBe(expected);
  });
});
