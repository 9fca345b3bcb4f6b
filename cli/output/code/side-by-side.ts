import { paint } from '../terminal.ts';

export interface Listing {
  title: string;
  startLine: number;
  text: string;
}

const MOST_LINES = 30;
const GUTTER = ' │ ';

/** Two pieces of code in columns that fill `width`. */
export function sideBySide(left: Listing, right: Listing, width: number): string {
  const columnWidth = Math.max(Math.floor((width - GUTTER.length) / 2), 30);
  const fit = (text = '') => {
    const characters = [...text];
    if (characters.length > columnWidth) return `${characters.slice(0, columnWidth - 1).join('')}…`;
    return text + ' '.repeat(columnWidth - characters.length);
  };
  const [leftRows, rightRows] = [rowsOf(left), rowsOf(right)];
  const rows = Array.from(
    { length: Math.max(leftRows.length, rightRows.length) },
    (_, i) => `${fit(leftRows[i])}${paint('dim', GUTTER)}${fit(rightRows[i]).trimEnd()}`,
  );
  return [paint('dim', `${fit(left.title)}${GUTTER}${fit(right.title).trimEnd()}`), ...rows].join('\n');
}

function rowsOf({ startLine, text }: Listing): string[] {
  const lines = text.replaceAll('\t', '  ').split('\n');
  const margin = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Number.POSITIVE_INFINITY,
  );
  const digits = String(startLine + lines.length).length;
  const rows = lines
    .slice(0, MOST_LINES)
    .map((line, i) => `${String(startLine + i).padStart(digits)} ${line.slice(margin)}`);
  return lines.length > MOST_LINES ? [...rows, `… ${lines.length - MOST_LINES} more lines`] : rows;
}
