/** One line of a hunk: kept, removed or added. */
export interface HunkLine {
  mark: ' ' | '-' | '+';
  text: string;
  /** Whether the patch gave the line a CRLF of its own, as git does for a file that has one there. */
  crlf?: boolean;
}

export interface Hunk {
  lines: HunkLine[];
  /** Lines that come, in this order, somewhere before the hunk. */
  anchors: string[];
  /** Where a unified diff says that the old lines start, or the line after which it inserts. */
  lineNumber?: number;
  atEnd?: boolean;
  /** Set when the patch says how the file must end. */
  finalNewline?: boolean;
}

/** What a patch of either format does to one file. */
export type FilePatch =
  | { action: 'add'; path: string; hunks: Hunk[]; mode?: number }
  | { action: 'delete'; path: string }
  | { action: 'update'; path: string; moveTo?: string; hunks: Hunk[]; mode?: number };

/** Models often drop the space that marks an empty line as kept. */
export function toHunkLine(line: string): HunkLine | undefined {
  const crlf = line.endsWith('\r');
  const bare = crlf ? line.slice(0, -1) : line;
  const mark = bare[0] ?? ' ';
  return mark === ' ' || mark === '-' || mark === '+' ? { mark, text: bare.slice(1), crlf } : undefined;
}

/** Drops the empty lines that only set a part of a patch off from the next. */
function withoutTrailingBlanks(lines: string[]): string[] {
  return lines.slice(0, lines.findLastIndex((line) => line !== '') + 1);
}

/** Cuts `lines` before each line that starts a part. Whatever precedes the first part is dropped. */
export function splitBefore(lines: string[], startsPart: (line: string, index: number) => boolean): string[][] {
  const parts: string[][] = [];
  lines.forEach((line, index) => {
    if (startsPart(line, index)) parts.push([]);
    parts.at(-1)?.push(line);
  });
  return parts.map(withoutTrailingBlanks);
}
