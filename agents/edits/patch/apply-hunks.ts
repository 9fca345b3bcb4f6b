import { toRaw } from '../../../workspace/raw-text.ts';
import { endNear, joinLines, type Line, lineBreakOf, splitBom, splitLines } from '../lines.ts';
import { locate } from './locate.ts';
import type { Hunk } from './patch.ts';

/** Applies hunks, in order, to a raw file. Lines that they keep stay byte for byte, and so does the file's ending. */
export function applyHunks(raw: string, { path, hunks }: { path: string; hunks: Hunk[] }): string {
  const hunkLines = hunks.flatMap((hunk) => hunk.lines);
  // git shows a file's bytes as they are: a BOM as part of its first line, and every CR. A model was shown neither.
  const namesBom = hunkLines.some(({ mark, text }) => mark !== '+' && text.startsWith('\uFEFF'));
  const namesEnds = hunkLines.some(({ crlf, text }) => crlf || text.includes('\r'));
  const { bom, body } = namesBom ? { bom: '', body: raw } : splitBom(raw);
  const lines = splitLines(body, namesEnds ? '\n' : lineBreakOf(body));

  const parts: Line[][] = [];
  let finalNewline = lines.at(-1)?.end !== '';
  let cursor = 0;
  for (const hunk of hunks) {
    const start = locate(lines, cursor, hunk, path);
    parts.push(lines.slice(cursor, start));
    cursor = start;
    for (const { mark, text, crlf } of hunk.lines) {
      const ownEnd = crlf ? '\r\n' : '\n';
      const end = namesEnds ? ownEnd : endNear(lines, Math.max(cursor - 1, start));
      if (mark === '+') parts.push([{ text: toRaw(bom ? text.replace(/^\uFEFF/, '') : text), end }]);
      if (mark === ' ') parts.push(lines.slice(cursor, cursor + 1));
      if (mark !== '+') cursor++;
    }
    if (cursor === lines.length) finalNewline = hunk.finalNewline ?? finalNewline;
  }

  const result = [...parts.flat(), ...lines.slice(cursor)];
  const endAt = (index: number) =>
    index === result.length - 1 && !finalNewline ? '' : result[index]?.end || endNear(lines, lines.length);
  return bom + joinLines(result.map(({ text }, index) => ({ text, end: endAt(index) })));
}
