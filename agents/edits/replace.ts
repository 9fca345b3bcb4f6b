import { Problem } from '../../config/problem.ts';
import { splitLines, toRaw, withLineEnds } from './lines.ts';
import { describeNearest } from './nearest-text.ts';

/** Replaces the one occurrence of `old` in a raw file. A line end in `old` matches either kind. */
export function replaceOnce(raw: string, edit: { path: string; old: string; new: string }): string {
  if (edit.old === edit.new) throw new Problem('invalid', 'old and new are the same, so nothing would change.');
  const { lines, usualEnd } = splitLines(raw);
  const old = withLineEnds(edit.old, '\n');
  const plain = raw.replaceAll('\r\n', '\n');
  const lineNumberAt = (at: number) => plain.slice(0, at).split('\n').length;

  const starts: number[] = [];
  for (let at = plain.indexOf(old); at >= 0 && starts.length < 20; at = plain.indexOf(old, at + 1)) starts.push(at);
  const [start] = starts;
  if (start === undefined) {
    const wanted = toRaw(edit.old)
      .replace(/^\r?\n|\r?\n$/g, '')
      .split(/\r?\n/);
    throw new Problem('invalid', `The old text is not in ${edit.path}. ${describeNearest(lines, wanted)}`);
  }
  if (starts.length > 1) {
    const lineNumbers = starts.map(lineNumberAt).join(', ');
    throw new Problem(
      'invalid',
      `The old text is in ${edit.path} more than once, on lines ${lineNumbers}. Include more of the lines around it.`,
    );
  }

  const from = advance(raw, 0, start);
  const to = advance(raw, from, old.length);
  const replaced = splitLines(raw.slice(from, to)).lines;
  // In a file with mixed line ends, a line that stays keeps its own, and a new one takes that of the line it starts in.
  const localEnd = lines[lineNumberAt(start) - 1]?.end || usualEnd;
  const ends = new Map(replaced.map(({ text, end }) => [text, end]));
  const withEnd = (_: string, text: string) => text + (ends.get(text) || localEnd);
  return raw.slice(0, from) + withLineEnds(edit.new, '\n').replace(/^([^\n]*)\n/gm, withEnd) + raw.slice(to);
}

/** The offset `count` characters after `offset`, where CRLF counts as one. */
function advance(raw: string, offset: number, count: number): number {
  let at = offset;
  for (let i = 0; i < count; i++) at += raw.startsWith('\r\n', at) ? 2 : 1;
  return at;
}
