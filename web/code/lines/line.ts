export interface Line {
  kind: 'added' | 'removed' | 'kept';
  /** Without the sign of a diff. */
  text: string;
  /** Its number before and after the change, on the sides that have it. */
  before?: number;
  after?: number;
  /** It ends its file, and no newline follows it. */
  isUnterminated?: boolean;
  /** It is to stand out, as when the patch that it is compared with lacks it. */
  isMarked?: boolean;
}

/** What is past this waits for a click, and the line stays plain: a minified file would stall the page. */
export const LONGEST_LINE = 1000;

/** Numbers the lines of an excerpt, and takes away the indentation that they all share. */
export function excerptLines(code: string, startLine: number): Line[] {
  const texts = code.split('\n');
  const margin = texts.reduce((least, text) => Math.min(least, indentOf(text)), Number.POSITIVE_INFINITY);
  return texts.map((text, index) => ({ kind: 'kept', text: text.slice(margin), after: startLine + index }));
}

/** Infinite for a blank line. */
function indentOf(text: string): number {
  const start = text.search(/[^ \t]/);
  return start === -1 ? Number.POSITIVE_INFINITY : start;
}

/** How many digits the highest line number has. */
export function digitsOf(lines: Line[]): number {
  const highest = lines.reduce((most, { before = 0, after = 0 }) => Math.max(most, before, after), 0);
  return String(highest).length;
}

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

const INVISIBLE = {
  /** Controls, direction marks, separators and those of no width. Emoji and several scripts need the two joiners. */
  code: /((?!\t|\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u,
  /** Also all that passes for a space. A person is about to approve it, so only spaces and line breaks may stay. */
  command: /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u,
};

export type TextKind = keyof typeof INVISIBLE;

interface Piece {
  text: string;
  /** What to show in the place of an invisible character. */
  name?: string;
}

export function splitInvisible(text: string, kind: TextKind = 'code'): Piece[] {
  const pieces = text
    .split(INVISIBLE[kind])
    .map((part, index) => (index % 2 ? { text: part, name: nameOf(part) } : { text: part }));
  return pieces.filter((piece) => piece.text !== '');
}

function nameOf(character: string): string {
  if (character === '\r') return 'CR';
  const code = character.codePointAt(0) ?? 0;
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}
