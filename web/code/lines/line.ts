export interface Line {
  kind: 'added' | 'removed' | 'kept';
  /** Without the sign of a diff. */
  text: string;
  /** Its number before and after the change, on the sides that have it. */
  before?: number;
  after?: number;
  /** It ends its file, and no newline follows it. */
  isUnterminated?: boolean;
  /** The patch that it is compared with lacks it. */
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
export function indentOf(text: string): number {
  const start = text.search(/[^ \t]/);
  return start === -1 ? Number.POSITIVE_INFINITY : start;
}

/** How many digits the highest line number has. */
export function digitsOf(lines: Line[]): number {
  const highest = lines.reduce((most, { before = 0, after = 0 }) => Math.max(most, before, after), 0);
  return String(highest).length;
}
