// After Heckel: lines that occur once on each side are the same line, and so are equal neighbours of such lines.
import { type Match, Pairing } from './pairing.ts';
import { type Line, stretchesOf, type Text } from './text.ts';

type KeyOf = (line: Line) => string;

export const openingOf =
  (length: number): KeyOf =>
  (line) =>
    line.text.stream.slice(line.start, line.start + length);

/** The openings run past the line's end, so they find lines that were wrapped anew. */
const KEYS: KeyOf[] = [(line) => line.key, openingOf(120), openingOf(40), openingOf(16)];

/** The letters and digits that a block needs to count as moved, and not as written again. `git blame` has the same. */
const MOVED_WITHIN_FILE = 20;
const MOVED_BETWEEN_FILES = 40;
const LARGEST_TABLE = 4_000_000;

/** Pairs the lines of two versions of one file. */
export function align(before: Text, after: Text, pairing = new Pairing()): Pairing {
  // Wrapping can split off a line that looks like one elsewhere, which would be a false anchor.
  const whole = before.stream === after.stream && pairing.find(before.lines[0], after.lines[0]);
  if (whole) pairing.add([whole, ...pairing.runFrom(whole, 'next')]);

  const anchors: Match[] = [];
  for (const [old, now] of soleCouples(before.lines, after.lines, (line) => line.key)) {
    const match = old.hasName && pairing.find(old, now);
    if (match) anchors.push(match);
  }
  pairing.add(anchors);
  grow(pairing, anchors);
  pairBlocks(pairing, { before: [before], after: [after] }, (block) => lettersIn(block) >= MOVED_WITHIN_FILE);
  fillGaps(pairing, before, after);
  return pairing;
}

/** Pairs what left one file with what came to another. */
export function alignMoves(pairing: Pairing, texts: { before: Text[]; after: Text[] }): void {
  const isWhole = (block: Match[], side: keyof Match) => {
    const paired = side === 'before' ? pairing.ofOld : pairing.ofNew;
    const first = block[0]?.[side].first;
    const below = block.at(-1)?.[side].last.next;
    const opens = !first?.previous || first.opensParagraph || paired.has(first.previous);
    return opens && (!below || below.opensParagraph || paired.has(below));
  };
  pairBlocks(
    pairing,
    texts,
    (block) => lettersIn(block) >= MOVED_BETWEEN_FILES || (isWhole(block, 'before') && isWhole(block, 'after')),
  );
  for (const text of texts.before) fillGaps(pairing, text, undefined);
}

function pairBlocks(
  pairing: Pairing,
  texts: { before: Text[]; after: Text[] },
  counts: (block: Match[]) => boolean,
): void {
  for (const keyOf of KEYS) {
    const [gone, fresh] = [texts.before.flatMap(pairing.gone), texts.after.flatMap(pairing.fresh)];
    for (const [old, now] of soleCouples(gone, fresh, keyOf)) {
      const seed = old.hasName && pairing.find(old, now);
      if (!seed) continue;
      const above = pairing.runFrom(seed, 'previous', (match) => !closes(match)).reverse();
      const block = [...above, seed, ...pairing.runFrom(seed, 'next')];
      if (counts(block)) pairing.add(block);
    }
  }
}

/** In this order, a repeated line goes with its own paragraph, and a closing bracket with what it closes. */
function grow(pairing: Pairing, anchors: Match[]): void {
  const endsParagraph = ({ before }: Match) => before.last.next?.opensParagraph;
  for (const anchor of anchors)
    pairing.add(pairing.runFrom(anchor, 'next', ({ before }) => !before.first.opensParagraph));
  for (const anchor of anchors)
    pairing.add(pairing.runFrom(anchor, 'previous', (match) => !endsParagraph(match) && !closes(match)));
  for (const match of [...pairing.ofOld.values()]) pairing.add(pairing.runFrom(match, 'next'));
}

/** Lines that say little are paired only where they stood, and in their order. */
function fillGaps(pairing: Pairing, before: Text, after: Text | undefined): void {
  for (const stretch of stretchesOf(pairing.gone(before))) {
    const others = pairing.inPlaceOf(stretch, after);
    const found: Match[] = [];
    const take = (match: Match | undefined) => {
      if (!match) return;
      pairing.add([match]);
      found.push(match);
    };
    for (const [old, now] of commonLines(stretch, others)) take(pairing.find(old, now));
    take(pairing.find(stretch[0], others[0]));
    take(pairing.find(stretch.at(-1), others.at(-1), 'previous'));
    for (const match of found) pairing.add(pairing.runFrom(match, 'next'));
    for (const match of found) pairing.add(pairing.runFrom(match, 'previous'));
  }
}

/** A longest common subsequence, with the earliest lines that make one. */
function commonLines(old: Line[], now: Line[]): [Line, Line][] {
  const width = now.length + 1;
  if (old.length * width > LARGEST_TABLE) return [];
  const table = new Uint16Array((old.length + 1) * width);
  const at = (i: number, j: number) => table[i * width + j] ?? 0;
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      table[i * width + j] = old[i]?.key === now[j]?.key ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  const couples: [Line, Line][] = [];
  for (let i = 0, j = 0; ; ) {
    const [a, b] = [old[i], now[j]];
    if (!a || !b) return couples;
    if (a.key === b.key) {
      couples.push([a, b]);
      [i, j] = [i + 1, j + 1];
    } else if (at(i + 1, j) > at(i, j + 1)) i++;
    else j++;
  }
}

function soleCouples(old: Line[], now: Line[], keyOf: KeyOf): [Line, Line][] {
  if (old.length === 0 || now.length === 0) return [];
  const soleByKey = (lines: Line[]) => {
    const sole = new Map<string, Line | undefined>();
    for (const line of lines) sole.set(keyOf(line), sole.has(keyOf(line)) ? undefined : line);
    return sole;
  };
  const others = soleByKey(now);
  return [...soleByKey(old)].flatMap(([key, line]): [Line, Line][] => {
    const other = others.get(key);
    return line && other ? [[line, other]] : [];
  });
}

function closes({ before }: Match): boolean {
  return /^([)\]}]|end |< \/ )/.test(before.first.key);
}

function lettersIn(block: Match[]): number {
  const keys = block.flatMap(({ before }) => before.lines.map((line) => line.key));
  return keys.join('').replace(/[^\p{L}\p{N}]/gu, '').length;
}
