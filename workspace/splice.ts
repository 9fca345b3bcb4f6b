/** A stretch of a file's text, by offsets into it. */
export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in place of a stretch. */
export interface Splice extends Span {
  text: string;
}

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The splices must not overlap. Insertions at one place keep their order. */
export function spliced(text: string, splices: Splice[]): string {
  const parts: string[] = [];
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    parts.push(text.slice(done, splice.start), splice.text);
    done = splice.end;
  }
  return parts.join('') + text.slice(done);
}

/** What stands on the line before an offset. */
export function lineBefore(text: string, at: number): string {
  return text.slice(text.lastIndexOf('\n', at - 1) + 1, at);
}

/** The whole lines that a stretch lies in, with the last one's end. */
export function linesAround(text: string, { start, end }: Span): Span {
  return { start: start - lineBefore(text, start).length, end: text.indexOf('\n', end) + 1 || text.length };
}
