import { Problem } from '../../config/problem.ts';
import { fromRaw, joinLines, type Line, splitLines, toRaw } from './lines.ts';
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

  for (const hunk of bom ? hunks.map(withoutBom) : hunks) {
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

/** git shows a file's BOM as part of its first line. */
function withoutBom(hunk: Hunk): Hunk {
  return { ...hunk, lines: hunk.lines.map(({ mark, text }) => ({ mark, text: text.replace(/^\uFEFF/, '') })) };
}

/** Where a hunk's old lines start. Of several places it takes one only when the hunk says which. */
function locate(lines: Line[], cursor: number, hunk: Hunk, path: string): number {
  const anchored = followAnchors(lines, cursor, hunk.anchors, path);
  const old = hunk.lines.filter((line) => line.mark !== '+').map((line) => toRaw(line.text));
  if (old.length === 0) {
    const afterAnchors = anchored.map((at) => at + 1);
    const wanted = anchored.length > 0 && !hunk.atEnd ? onlyPlace(afterAnchors, path) : hunk.lineNumber;
    return Math.min(Math.max(wanted ?? lines.length, cursor), lines.length);
  }

  for (const simplify of COMPARISONS) {
    const have = lines.map((line) => simplify(line.text));
    const want = old.map(simplify);
    const fits = [...have.keys()]
      .filter((start) => start >= cursor && (!hunk.atEnd || start + want.length === have.length))
      .filter((start) => want.every((text, i) => have[start + i] === text));
    if (hunk.lineNumber && fits.includes(hunk.lineNumber - 1)) return hunk.lineNumber - 1;
    const places = anchored.length > 0 ? anchored.flatMap((at) => fits.find((start) => start >= at) ?? []) : fits;
    const place = onlyPlace(places, path);
    if (place !== undefined) return place;
  }
  const order = cursor > 0 ? ' after the hunk before it' : '';
  throw new Problem('invalid', `A hunk does not match ${path}${order}. ${describeNearest(lines, old)}`);
}

function onlyPlace(places: number[], path: string): number | undefined {
  const lineNumbers = [...new Set(places)].map((start) => start + 1);
  if (lineNumbers.length <= 1) return places[0];
  throw new Problem(
    'invalid',
    `A hunk fits ${path} in several places, on lines ${lineNumbers.slice(0, 20).join(', ')}. Give it more context.`,
  );
}

/** The lines that a chain of anchors can lead to: one for each line that its first anchor could mean. */
function followAnchors(lines: Line[], cursor: number, [first, ...rest]: string[], path: string): number[] {
  if (first === undefined) return [];
  const starts = findAnchor(lines, first, path);
  // Two hunks in one class both name it, so the second one's anchor lies behind the cursor.
  const ahead = starts.filter((at) => at >= cursor);
  let places = ahead.length > 0 ? ahead : starts.slice(-1);
  for (const anchor of rest) {
    const found = findAnchor(lines, anchor, path);
    places = places.flatMap((from) => found.find((at) => at >= from) ?? []);
    if (places.length === 0) throw new Problem('invalid', `In ${path}, "${anchor}" does not come after "${first}".`);
  }
  return places;
}

function findAnchor(lines: Line[], anchor: string, path: string): number[] {
  const texts = lines.map((line) => fromRaw(line.text).trim());
  const find = (matches: (text: string) => boolean) => texts.flatMap((text, i) => (matches(text) ? [i] : []));
  const exact = find((text) => text === anchor);
  const found = exact.length > 0 ? exact : find((text) => text.includes(anchor));
  if (found.length > 0) return found;
  const nearest = describeNearest(lines, [toRaw(anchor)]);
  throw new Problem('invalid', `The line "${anchor}" after @@ is not in ${path}. ${nearest}`);
}
