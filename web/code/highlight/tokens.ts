import type { Root, RootContent } from 'hast';
import { type Line, LONGEST_LINE } from '../lines/line.ts';

export interface Token {
  text: string;
  /** The classes of the innermost scope that it is in. */
  className?: string;
}

export type Highlighter = (code: string) => Root;

/** The old code and the new are highlighted apart, since together they are no program. Overlong lines get no tokens. */
export function tokensOf(lines: Line[], highlight: Highlighter): Map<Line, Token[]> {
  const readable = lines.filter(({ text }) => text.length <= LONGEST_LINE);
  const before = readable.filter(({ kind }) => kind !== 'added');
  const after = readable.filter(({ kind }) => kind !== 'removed');
  const sides = after.length === readable.length ? [after] : [before, after];

  const tokens = new Map<Line, Token[]>();
  for (const side of sides) {
    const rows = toRows(highlight(side.map(({ text }) => text).join('\n')));
    for (const [index, line] of side.entries()) tokens.set(line, rows[index] ?? []);
  }
  return tokens;
}

/** A scope such as a comment may span lines, and each line needs its own part of it. */
function toRows(tree: Root): Token[][] {
  const rows: Token[][] = [[]];
  for (const { text, className } of tree.children.flatMap((node) => flatten(node))) {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) rows.push([]);
      if (part) rows.at(-1)?.push({ text: part, className });
    }
  }
  return rows;
}

function flatten(node: RootContent, className?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, className }];
  if (node.type !== 'element') return [];
  const own = node.properties.className;
  return node.children.flatMap((child) => flatten(child, Array.isArray(own) ? own.join(' ') : className));
}
