// Edits work on "raw" strings, one character per byte, so that bytes in any encoding pass through untouched.

export const toRaw = (text: string): string => Buffer.from(text).toString('latin1');
export const fromRaw = (raw: string): string => Buffer.from(raw, 'latin1').toString();

export interface Line {
  text: string;
  /** Empty for a last line that has no line end. */
  end: string;
}

export interface Lines {
  bom: string;
  lines: Line[];
  /** The line end that most lines have. */
  usualEnd: string;
}

const BOM = toRaw('\uFEFF');

export function splitLines(raw: string): Lines {
  const bom = raw.startsWith(BOM) ? BOM : '';
  const pieces = raw.slice(bom.length).match(/[^\n]*\n|[^\n]+$/g) ?? [];
  const lines = pieces.map((piece) => {
    const end = /\r?\n$/.exec(piece.slice(-2))?.[0] ?? '';
    return { text: piece.slice(0, piece.length - end.length), end };
  });
  const count = (end: string) => lines.filter((line) => line.end === end).length;
  return { bom, lines, usualEnd: count('\r\n') > count('\n') ? '\r\n' : '\n' };
}

export function joinLines({ bom, lines }: Pick<Lines, 'bom' | 'lines'>): string {
  return bom + lines.map((line) => line.text + line.end).join('');
}

/** Text from a model as raw text with the given line ends. */
export function withLineEnds(text: string, end: string): string {
  return toRaw(text).replace(/\r?\n/g, end);
}
