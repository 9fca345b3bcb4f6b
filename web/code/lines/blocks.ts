import { indentOf, type Line } from './line.ts';

const FEWEST = 40;
const MOST = 120;

/** Cuts lines into blocks, each small enough to be drawn and highlighted without holding up a scroll. */
export function toBlocks(lines: Line[]): Line[][] {
  const blocks: Line[][] = [];
  let start = 0;
  while (lines.length - start > MOST) {
    const end = bestCut(lines, start);
    blocks.push(lines.slice(start, end));
    start = end;
  }
  return [...blocks, lines.slice(start)];
}

/** Each block is highlighted alone. The outermost line after a blank one is the least likely to be in a comment or string. */
function bestCut(lines: Line[], start: number): number {
  let best = { at: start + MOST, indent: Number.POSITIVE_INFINITY };
  for (let at = start + FEWEST; at <= start + MOST; at++) {
    const indent = indentOf(lines[at]?.text ?? '');
    if (indent < best.indent && lines[at - 1]?.text.trim() === '') best = { at, indent };
  }
  return best.at;
}
