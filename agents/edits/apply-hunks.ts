import { Problem } from '../../config/problem.ts';
import { joinLines, type Line, splitLines, toRaw } from './lines.ts';
import { describeNearest } from './nearest-text.ts';
import type { Hunk } from './patch.ts';

/** From strict to loose. Indentation is never loosened, or added lines would get the wrong one. */
const COMPARISONS = [(text: string) => text, (text: string) => text.replace(/[ \t]+$/, '')];

/** Applies hunks, in order, to a raw file. Lines that they keep stay byte for byte, and so does the file's ending. */
export function applyHunks(raw: string, { path, hunks }: { path: string; hunks: Hunk[] }): string {
  const { bom, lines, usualEnd } = splitLines(raw);
  const parts: Line[][] = [];
  let finalNewline = lines.at(-1)?.end !== '';
  let cursor = 0;

  for (const hunk of hunks) {
    const start = locate(lines, cursor, hunk, path);
    parts.push(lines.slice(cursor, start));
    cursor = start;
    for (const { mark, text } of hunk.lines) {
      if (mark === '+') parts.push([{ text: toRaw(text), end: usualEnd }]);
      if (mark === ' ') parts.push(lines.slice(cursor, cursor + 1));
      if (mark !== '+') cursor++;
    }
    finalNewline = hunk.finalNewline ?? finalNewline;
  }

  const result = [...parts.flat(), ...lines.slice(cursor)].map(({ text, end }) => ({ text, end: end || usualEnd }));
  const last = result.at(-1);
  if (last && !finalNewline) last.end = '';
  return joinLines({ bom, lines: result });
}

/** Where a hunk's old lines start. Of several places it takes one only when the hunk says which. */
function locate(lines: Line[], cursor: number, hunk: Hunk, path: string): number {
  const anchored = hunk.anchors.reduce((from, anchor) => findAnchor(lines, from, anchor, path), cursor);
  const old = hunk.lines.filter((line) => line.mark !== '+').map((line) => toRaw(line.text));
  if (old.length === 0) {
    const wanted = hunk.anchors.length > 0 && !hunk.atEnd ? anchored + 1 : (hunk.lineNumber ?? lines.length);
    return Math.min(Math.max(wanted, cursor), lines.length);
  }

  for (const simplify of COMPARISONS) {
    const have = lines.map((line) => simplify(line.text));
    const want = old.map(simplify);
    const places = [...have.keys()]
      .filter((start) => start >= anchored && (!hunk.atEnd || start + want.length === have.length))
      .filter((start) => want.every((text, i) => have[start + i] === text));
    const [first] = places;
    if (first === undefined) continue;
    if (places.length === 1 || hunk.anchors.length > 0) return first;
    if (hunk.lineNumber && places.includes(hunk.lineNumber - 1)) return hunk.lineNumber - 1;
    const lineNumbers = places
      .slice(0, 20)
      .map((start) => start + 1)
      .join(', ');
    throw new Problem(
      'invalid',
      `A hunk fits ${path} in several places, on lines ${lineNumbers}. Give it more context.`,
    );
  }
  const order = cursor > 0 ? ' after the hunk before it' : '';
  throw new Problem('invalid', `A hunk does not match ${path}${order}. ${describeNearest(lines, old)}`);
}

function findAnchor(lines: Line[], from: number, anchor: string, path: string): number {
  const wanted = toRaw(anchor);
  const find = (matches: (text: string) => boolean) =>
    lines.findIndex((line, i) => i >= from && matches(line.text.trim()));
  const exact = find((text) => text === wanted);
  const at = exact >= 0 ? exact : find((text) => text.includes(wanted));
  if (at < 0)
    throw new Problem(
      'invalid',
      `The line "${anchor}" after @@ is not in ${path}. ${describeNearest(lines, [wanted])}`,
    );
  return at;
}
