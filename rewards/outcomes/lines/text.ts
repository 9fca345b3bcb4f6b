import { isName, tokenise } from './tokens.ts';

export interface Version {
  path: string;
  blob: string;
}

/** A file as a stream of tokens. Offsets into the stream outlast any change of layout. */
export interface Text extends Version {
  rows: string[];
  lines: Line[];
  stream: string;
}

export interface Span {
  start: number;
  end: number;
}

/** A row that has tokens. */
export interface Line extends Span {
  text: Text;
  row: number;
  /** Its tokens, each followed by a space. */
  key: string;
  hasName: boolean;
  opensParagraph: boolean;
  previous?: Line;
  next?: Line;
}

export function toText(version: Version, content: string): Text {
  const rows = content.split(/\r\n|\r|\n/);
  const text: Text = { path: version.path, blob: version.blob, rows, lines: [], stream: '' };
  for (const [row, tokens] of tokenise(rows, version.path).entries()) {
    if (tokens.length === 0) continue;
    const previous = text.lines.at(-1);
    const key = `${tokens.join(' ')} `;
    const start = previous?.end ?? 0;
    const opensParagraph = !rows[row - 1]?.trim();
    const line = {
      text,
      row,
      key,
      start,
      end: start + key.length,
      hasName: tokens.some(isName),
      opensParagraph,
      previous,
    };
    if (previous) previous.next = line;
    text.lines.push(line);
  }
  text.stream = text.lines.map((line) => line.key).join('');
  return text;
}

/** Tells a place from every other on one side of a change. */
export function spotOf({ text, start }: { text: Text; start: number }): string {
  return `${start} ${text.path}`;
}

/** The lines that hold any part of `span`. */
export function linesOver({ lines }: Text, { start, end }: Span): Line[] {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lines[middle]?.end ?? 0) <= start) low = middle + 1;
    else high = middle;
  }
  const found: Line[] = [];
  for (let line = lines[low]; line && line.start < end; line = line.next) found.push(line);
  return found;
}

/** Splits lines wherever one does not follow the one before. */
export function stretchesOf(lines: Line[]): Line[][] {
  const stretches: Line[][] = [];
  for (const line of lines) {
    const last = stretches.at(-1);
    if (last && last.at(-1) === line.previous) last.push(line);
    else stretches.push([line]);
  }
  return stretches;
}
