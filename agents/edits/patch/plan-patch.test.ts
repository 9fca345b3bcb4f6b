import { describe, expect, it } from 'vitest';
import { fileToolsOn, lines, refusal, shellWith, v4a } from '../../../test/support/unit.ts';

const unified = (...hunks: string[]) => lines('--- a/f', '+++ b/f', ...hunks);
const update = (...hunks: string[]) => v4a('*** Update File: f', ...hunks);
const CLASSES = lines('class A:', '  def run():', '    pass', 'class B:', '  def run():', '    pass');

describe.each([
  ['a unified diff', unified],
  ['a V4A patch', update],
])('%s', (_, patchOf) => {
  it.each([
    ['keeps CRLF', 'a\r\nb\r\n', [' a', '-b', '+c', '+d'], 'a\r\nc\r\nd\r\n'],
    ['keeps mixed ends', 'a\r\nb\nc\n', [' a', '-b', '+x', ' c'], 'a\r\nx\nc\n'],
    ['keeps CR as the line end', 'a\rb\r', [' a', '-b', '+c', '+d'], 'a\rc\rd\r'],
    ['ends a new line as the one that it replaces', 'a\nb\nc\r\n', ['-c', '+x'], 'a\nb\nx\r\n'],
    ['keeps a BOM', '\uFEFFa\n', ['-a', '+b'], '\uFEFFb\n'],
    ['adds no final newline', 'a\nb\nc', [' a', '-b', '+x'], 'a\nx\nc'],
    ['appends to a last line that has no end', 'a', [' a', '+b'], 'a\nb'],
    ['keeps trailing spaces that it overlooked', 'a  \nb\n', [' a', '-b', '+$&'], 'a  \n$&\n'],
    ['reads an empty line as kept', 'a\n\nb\n', [' a', '', '-b', '+c'], 'a\n\nc\n'],
    ['edits lines that look like headers', '-- a\nz\n', ['--- a', '+++ b', ' z'], '++ b\nz\n'],
  ])('%s', async (_, before, hunk, after) => {
    const { patch, read } = await fileToolsOn({ f: before });
    await patch(patchOf('@@', ...hunk));
    expect(await read('f')).toBe(after);
  });

  it('is refused, with the reason, when it is unclear or wrong', async () => {
    const { patch, changes } = await fileToolsOn({ f: lines('x', '\tgo()', 'x') });
    expect(await patch(patchOf('@@', '-x', '+y'))).toEqual(refusal('on lines 1, 3'));
    expect(await patch(patchOf('@@', '-    go()', '+y'))).toEqual(refusal('tabs, not spaces'));
    expect(await patch(patchOf('@@', 'x', '+y'))).toEqual(refusal('starts with none of'));
    expect(await patch(patchOf())).toEqual(refusal('changes nothing'));
    expect(await changes()).toEqual([]);
  });
});

describe('a patch', () => {
  it.each([
    ['picks among equal places by line number', 'x\nx\n', unified('@@ -2 +2 @@', '-x', '+y'), 'x\ny\n'],
    ['may have wrong numbers', 'a\nb\n', unified('@@ -40,9 +40,2 @@', '-b', '+c'), 'a\nc\n'],
    ['may come in a code fence', 'a\n', `\`\`\`diff\n${unified('@@', '-a', '+b')}\`\`\`\n`, 'b\n'],
    ['may be saved with CRLF', 'a\n', unified('@@ -1 +1 @@', '-a', '+b').replaceAll('\n', '\r\n'), 'b\n'],
    ['may point to the end of the file', 'x\nx\n', update('-x', '+y', '*** End of File'), 'x\ny\n'],
    ['may move a file to where it is', 'a\n', update('*** Move to: f', '-a', '+b'), 'b\n'],
    ['inserts after an anchor in any alphabet', '# voilà\nb\n', update('@@ # voilà', '+a'), '# voilà\na\nb\n'],
    [
      'follows nested anchors',
      CLASSES,
      update('@@ class A:', '@@ def run():', '-    pass', '+    go'),
      CLASSES.replace('pass', 'go'),
    ],
    ['may name one anchor in two hunks', 'A\nb\nc\n', update('@@ A', '-b', '+x', '@@ A', '-c', '+y'), 'A\nx\ny\n'],
  ])('%s', async (_, before, diff, after) => {
    const { patch, read } = await fileToolsOn({ f: before });
    await patch(diff);
    expect(await read('f')).toBe(after);
  });

  it.each([
    ['is prose', 'Change a to b.', 'That is no patch'],
    ['has an anchor that fits twice', update('@@ def run():', '-    pass', '+    go'), 'on lines 3, 6'],
    ['has an anchor that fits nowhere', update('@@ class C:', '+x'), '"class C:" after @@ is not in f'],
    ['has anchors out of order', update('@@ class B:', '@@ class A:', '+x'), 'does not come after'],
    ['adds a file that exists', v4a('*** Add File: f', '+x'), 'exists already'],
    ['moves onto another file', update('*** Move to: g'), 'exists already'],
    ['deletes a file that is not there', v4a('*** Delete File: h'), 'does not exist'],
    ['adds a binary file', 'diff --git a/p b/p\nnew file mode 100644\nBinary files /dev/null and b/p differ', 'text'],
    ['copies a file', 'diff --git a/f b/h\ncopy from f\ncopy to h', 'Use run'],
    ['adds a link', 'diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@\n+f', 'Use run'],
  ])('is refused when it %s', async (_, diff, reason) => {
    const { patch, changes } = await fileToolsOn({ f: CLASSES, g: '' });
    expect(await patch(diff)).toEqual(refusal(reason));
    expect(await changes()).toEqual([]);
  });

  it('is refused when it fits twice under its anchor', async () => {
    const { patch } = await fileToolsOn({ f: lines('def a():', '  go()', '  go()', 'top', 'x', 'y', 'z', 'y') });
    expect(await patch(update('@@ def a():', '-  go()', '+  stop()'))).toEqual(refusal('on lines 2, 3'));
    expect(await patch(update('@@ top', '-y', '+w'))).toEqual(refusal('on lines 6, 8'));
  });

  it('adds a file whose empty lines have no "+"', async () => {
    const { patch, read } = await fileToolsOn({});
    await patch(v4a('*** Add File: new/f', '+a', '', '+b', ''));
    expect(await read('new/f')).toBe('a\n\nb\n');
  });

  it('deletes a file by its header alone', async () => {
    const { patch, changes } = await fileToolsOn({ f: 'a\n', g: 'a\n' });
    await patch(lines('--- a/g', '+++ /dev/null') + unified('@@', '-a', '+b'));
    expect(await changes()).toEqual(['M f', 'D g']);
  });

  it('tells a folder called "a" from a prefix', async () => {
    const { patch, changes } = await fileToolsOn({ f: 'a\n', 'a/f': 'a\n' });
    await patch(lines('--- a/f', '+++ a/f', '@@', '-a', '+b'));
    expect(await changes()).toEqual(['M a/f']);
  });
});

describe("git's own diff", () => {
  const counted = lines(...Array.from({ length: 30 }, (_, i) => `line ${i % 10}`));
  const before = {
    'with space.txt': 'a\n',
    'café "1".txt': 'a\n',
    'app/[id].ts': counted,
    crlf: 'a\r\nb\r\n',
    bom: '\uFEFFa\nb\n',
    gains: 'a',
    loses: 'a\n',
    never: 'a\nb',
    emptied: 'a\n',
    gone: 'bye\n',
    moved: `${counted}one\n`,
    'as is': 'unique\n',
    script: 'exit\n',
  };
  const change = String.raw`
    echo b >> 'with space.txt'; echo b > 'café "1".txt'
    awk 'NR == 1 { print "top" } NR != 14 { print } NR == 25 { print "" }' 'app/[id].ts' > t; mv t 'app/[id].ts'
    printf 'a\r\nc\r\n' > crlf; printf '\357\273\277x\nb\n' > bom
    echo a > gains; printf a > loses; printf 'a\nc' > never; : > emptied; : > 'ñew empty'
    rm gone; mv moved app/moved; echo two >> app/moved; mv 'as is' 'as ís'
    chmod +x script; echo 'echo hi' > new.sh; chmod +x new.sh`;

  it.each(['--unified=3', '--unified=0'])('made with %s turns one tree into the other', async (context) => {
    const { worktree, git, patch } = await fileToolsOn(before);
    await (await shellWith({ cwd: worktree.root }))(change);
    const wanted = await worktree.snapshot();
    await worktree.restore('HEAD');

    const diff = await git.text(['-c', 'core.quotePath=true', 'diff-tree', '-p', '-M', context, 'HEAD', wanted]);
    expect(await patch(diff)).toEqual({ content: expect.stringContaining('Wrote café "1".txt.') });
    expect(await git.text(['diff-tree', '-p', wanted, await worktree.snapshot()])).toBe('');
  });
});
